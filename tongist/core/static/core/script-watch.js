// Says so when one of the site's scripts fails to load or to run. It is ES5, to run where the others cannot.
(function () {
  "use strict";

  var gettext = (window.django && window.django.gettext) || String;
  var NOT_LOADED = gettext("Part of this page did not load. Check your connection, and reload the page.");
  var NOT_RUN = gettext(
    "Part of this page cannot run in this browser. Reload it, and if this message stays, update your browser. " +
    "Tongist needs Safari 14.1 (iOS 14.5), Chrome or Edge 90, Firefox 88, or a later one."
  );
  var ownFiles = location.protocol + "//" + location.host + "/static/";
  var told = false;

  function show(words) {
    var message = document.createElement("p");
    var place = document.querySelector("main") || document.body;
    message.id = "script-failed";
    message.className = "message error errornote";
    message.setAttribute("role", "alert");
    message.textContent = words;
    place.insertBefore(message, place.firstChild);
  }

  function tell(words) {
    if (told) return;
    told = true;
    if (document.readyState !== "loading") show(words);
    else document.addEventListener("DOMContentLoaded", function () { show(words); });
  }

  // A browser's extensions have errors of their own, which are not the page's.
  function isOwn(text) {
    return String(text).indexOf(ownFiles) >= 0;
  }

  addEventListener("error", function (event) {
    if (event.target.nodeName === "SCRIPT" && isOwn(event.target.src)) tell(NOT_LOADED);
    else if (isOwn(event.filename)) tell(NOT_RUN);
  }, true);
  addEventListener("unhandledrejection", function (event) {
    if (event.reason && isOwn(event.reason.stack)) tell(NOT_RUN);
  });
  if (!("noModule" in document.createElement("script"))) tell(NOT_RUN);
})();

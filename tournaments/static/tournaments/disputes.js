"use strict";

// A dispute is about the event that the replay shows.
document.addEventListener("replay:moved", ({ detail }) => {
  const form = document.getElementById("dispute-form");
  if (!form) return;
  form.elements.seq.value = detail.seq;
  const shown = form.querySelector("option[value=event]");
  shown.textContent = shown.textContent.replace(/( \(\d+\))?$/, ` (${detail.seq})`);
});

"use strict";

const SECOND_CLICK_MS = 2000;

// A dispute is about the event that the replay shows.
document.addEventListener("replay:moved", ({ detail }) => {
  const form = document.getElementById("dispute-form");
  if (!form) return;
  form.elements.seq.value = detail.seq;
  form.querySelector("option[value=event]").textContent = `The event shown (${detail.seq})`;
});

// A double click would post a comment twice.
document.addEventListener("submit", ({ submitter }) => {
  if (!submitter?.closest(".disputes")) return;
  submitter.disabled = true;
  setTimeout(() => (submitter.disabled = false), SECOND_CLICK_MS);
});

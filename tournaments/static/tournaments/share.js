// Copies an embed's code. A page without HTTPS has no clipboard, so there it is left selected.
const [button, snippet, told] = ["copy", "snippet", "copied"].map((id) => document.getElementById(id));

if (button) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    snippet.select();
    const copied = await navigator.clipboard?.writeText(snippet.value).then(() => true, () => false);
    told.textContent = copied ? button.dataset.done : button.dataset.byHand;
  });
}

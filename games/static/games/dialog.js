// Modal dialogs. Safari before 15.4 and Firefox before 98 have none, so there a dialog is only laid over the page.

let opener;

export function openDialog(dialog) {
  // eslint-disable-next-line no-restricted-syntax -- asked for first
  if (dialog.showModal) return dialog.showModal();
  opener = document.activeElement;
  dialog.classList.add("laid-over");
  dialog.setAttribute("role", "dialog");
  dialog.setAttribute("open", "");
  dialog.querySelector("button").focus();
}

export function closeDialog(dialog) {
  if (dialog.close) return dialog.close();
  if (dialog.hasAttribute("open")) opener.focus();
  dialog.removeAttribute("open");
}

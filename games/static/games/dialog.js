// Modal dialogs. Safari before 15.4 and Firefox before 98 have none, so there a dialog is only laid over the page.

export function openDialog(dialog) {
  // eslint-disable-next-line no-restricted-syntax -- asked for first
  if (dialog.showModal) return dialog.showModal();
  dialog.classList.add("laid-over");
  dialog.setAttribute("role", "dialog");
  dialog.setAttribute("open", "");
  dialog.querySelector("button").focus();
}

export const closeDialog = (dialog) => (dialog.close ? dialog.close() : dialog.removeAttribute("open"));

// Says that files are too big before a phone spends its data on sending them.
const form = document.querySelector("[data-most-bytes]");

form.addEventListener("change", () => {
  const size = [...form.file.files, ...form.receipts.files].reduce((sum, file) => sum + file.size, 0);
  form.file.setCustomValidity(size > Number(form.dataset.mostBytes) ? form.dataset.tooBig : "");
});

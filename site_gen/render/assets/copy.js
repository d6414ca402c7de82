// A button with the class `copy` copies the text of the `pre` beside it.
document.addEventListener("click", async ({ target }) => {
  const CONFIRMATION_MILLISECONDS = 2000;
  const button = target.closest("button.copy");
  if (!button) return;
  const codeBlock = button.parentElement.querySelector("pre");
  await navigator.clipboard.writeText(codeBlock.textContent);

  button.ariaLabel = button.dataset.copied;
  button.classList.add("copied");
  setTimeout(() => {
    button.ariaLabel = button.title;
    button.classList.remove("copied");
  }, CONFIRMATION_MILLISECONDS);
});

// A button with the class `copy` copies the text of the `pre` beside it.
document.addEventListener("click", async ({ target }) => {
  const button = target.closest("button.copy");
  if (!button) return;
  await navigator.clipboard.writeText(button.parentElement.querySelector("pre").textContent);
  button.ariaLabel = button.dataset.copied;
  button.classList.add("copied");
  setTimeout(() => {
    button.ariaLabel = button.title;
    button.classList.remove("copied");
  }, 2000);
});

// Shows a picture over the whole window, where it scrolls. Without this script its link opens the file.
(() => {
  const dialog = Object.assign(document.createElement("dialog"), { className: "enlarged" });
  const close = Object.assign(document.createElement("button"), { textContent: "×" });
  close.setAttribute("aria-label", document.currentScript.dataset.close);
  dialog.addEventListener("click", () => dialog.close());
  document.body.append(dialog);

  document.addEventListener("click", (event) => {
    const small = event.target.closest("a.enlarge")?.querySelector("img");
    if (!small || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const large = Object.assign(new Image(), { src: small.currentSrc || small.src, alt: small.alt });
    // The picture fills the window, and on a phone it grows past it.
    const fitting = Math.min(innerWidth, (innerHeight * small.width) / small.height) * 0.94;
    const smallest = innerWidth < 700 ? 2 * small.width : small.width;
    large.style.width = `${Math.max(fitting, smallest)}px`;
    dialog.replaceChildren(close, large);
    dialog.setAttribute("aria-label", small.alt);
    dialog.showModal();
  });
})();

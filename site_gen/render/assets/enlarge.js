// Shows a picture over the whole window, where it scrolls. Without this script its link opens the file.
(() => {
  const SHARE_OF_WINDOW = 0.94; // The rest is a margin around the picture.
  const PHONE_WIDTH = 700; // A window of fewer pixels counts as a phone's.

  const dialog = document.createElement("dialog");
  dialog.className = "enlarged";
  dialog.addEventListener("click", () => dialog.close());
  document.body.append(dialog);

  const closeButton = document.createElement("button");
  closeButton.textContent = "×";
  closeButton.setAttribute("aria-label", document.currentScript.dataset.close);

  // Returns the width in pixels at which a picture fills the window. On a phone it may grow past the window.
  function enlargedWidth(thumbnail) {
    const widthAtFullHeight = (innerHeight * thumbnail.width) / thumbnail.height;
    const widthThatFits = Math.min(innerWidth, widthAtFullHeight) * SHARE_OF_WINDOW;
    const isPhone = innerWidth < PHONE_WIDTH;
    const minimumWidth = isPhone ? 2 * thumbnail.width : thumbnail.width;
    return Math.max(widthThatFits, minimumWidth);
  }

  document.addEventListener("click", (event) => {
    const thumbnail = event.target.closest("a.enlarge")?.querySelector("img");
    const asksForNewTabOrWindow = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!thumbnail || asksForNewTabOrWindow) return;
    event.preventDefault();

    const picture = new Image();
    picture.src = thumbnail.currentSrc || thumbnail.src;
    picture.alt = thumbnail.alt;
    picture.style.width = `${enlargedWidth(thumbnail)}px`;
    dialog.replaceChildren(closeButton, picture);
    dialog.setAttribute("aria-label", thumbnail.alt);
    dialog.showModal();
  });
})();

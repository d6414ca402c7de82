// A browser lets a page that was opened from a disk load no module and no run, so its controls stay as they are.
if (location.protocol === "file:") {
  document.documentElement.classList.add("from-disk");
  document.addEventListener("input", ({ target }) => {
    if (!target.closest(".demo-param")) return;
    target.value = target.matches("select") ? target.querySelector("[selected]").value : target.defaultValue;
  });
}

// A browser lets a page that was opened from a disk load no module and no run, so its controls stay as they are.
if (location.protocol === "file:") {
  document.documentElement.classList.add("from-disk");
  // This undoes each change to a control.
  document.addEventListener("input", ({ target: field }) => {
    if (!field.closest(".demo-param")) return;
    if (field.matches("select")) field.value = field.querySelector("[selected]").value;
    else field.value = field.defaultValue;
  });
}

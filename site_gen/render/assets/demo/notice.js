// The notice that stays in view while a page shows another run than a demo's default one.

const messageByDemo = new Map(); // Each has its text, and the function that shows the default run again.
let notice = null;

// Sets a demo's text in the notice, or removes it if `text` is empty. The notice's button calls `goBack`.
export function setNotice(demo, text, buttonText, goBack) {
  if (text) messageByDemo.set(demo, { text, goBack });
  else messageByDemo.delete(demo);
  if (messageByDemo.size === 0) {
    notice?.remove();
    notice = null;
    return;
  }

  notice ??= insertNotice(buttonText);
  const texts = Array.from(messageByDemo.values(), (message) => message.text);
  notice.querySelector("span").textContent = texts.join(" ");
}

// Puts a notice without text at the top of the page, and returns it. Its button resets all demos.
function insertNotice(buttonText) {
  const button = document.createElement("button");
  button.className = "button";
  button.textContent = buttonText;
  button.addEventListener("click", () => {
    for (const { goBack } of [...messageByDemo.values()]) goBack();
  });

  const element = document.createElement("div");
  element.className = "run-notice";
  element.setAttribute("role", "status");
  element.append(document.createElement("span"), button);
  document.querySelector("article#content, main.embed").prepend(element);
  return element;
}

// The notice that stays in view while a page shows another run than a demo's default one.

const lines = new Map(); // The text and the way back for each such demo.
let notice = null;

// Shows what a demo has to say, or with an empty `text` takes its line away.
export function setNotice(demo, text, buttonText, goBack) {
  if (text) lines.set(demo, { text, goBack });
  else lines.delete(demo);
  if (!lines.size) {
    notice?.remove();
    notice = null;
    return;
  }
  notice ??= newNotice(buttonText);
  notice.firstChild.textContent = Array.from(lines.values(), (line) => line.text).join(" ");
}

function newNotice(buttonText) {
  const button = document.createElement("button");
  button.className = "button";
  button.textContent = buttonText;
  button.addEventListener("click", () => {
    for (const { goBack } of [...lines.values()]) goBack();
  });
  const element = document.createElement("div");
  element.className = "run-notice";
  element.setAttribute("role", "status");
  element.append(document.createElement("span"), button);
  document.querySelector("article#content, main.embed").prepend(element);
  return element;
}

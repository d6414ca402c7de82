// Brings the controls of demos to life. Start reading at demo.js. What only a run in the browser needs is in
// ../browser/, and is loaded when the reader asks for such a run.
import { EditingBar } from "./editing-bar.js";
import { updateLinks } from "./links.js";
import { Panel } from "./panel.js";

customElements.define("demo-controls", Panel);
customElements.define("demo-editing", EditingBar);

// Fills in a demo's embed code when the reader unfolds it, on a page that has neither element to do so.
function updateEmbedCodeOnToggle({ target }) {
  const hasDemoElements = document.querySelector("demo-controls, demo-editing");
  if (!hasDemoElements && target.matches(".demo-embed")) updateLinks(location, {});
}

// The event does not bubble, so the document sees it only by capturing.
document.addEventListener("toggle", updateEmbedCodeOnToggle, { capture: true });

// Brings the controls of demos to life. Start reading at demo.js. What only a run in the browser needs is in
// ../browser/, and is loaded when the reader asks for such a run.
import { EditingBar } from "./editing-bar.js";
import { updateLinks } from "./links.js";
import { Panel } from "./panel.js";

customElements.define("demo-controls", Panel);
customElements.define("demo-editing", EditingBar);

// A demo that has neither element still has its embed code.
document.addEventListener(
  "toggle",
  ({ target }) => {
    const isAlone = !document.querySelector("demo-controls, demo-editing");
    if (isAlone && target.matches(".demo-embed")) updateLinks(location, {});
  },
  { capture: true },
);

// What the panels of controls and the bar for editing have in common.
import { Demo } from "./demo.js";

const demoByName = new Map(); // The demos of the current page.
let hasUsedHistory = false; // With instant navigation, going back loads no new document.

// Being a custom element, this also starts on a page that Material's instant navigation swaps in.
export class DemoElement extends HTMLElement {
  // Joins the `Demo` that this element belongs to, which the first of a demo's elements creates.
  connectedCallback() {
    const name = this.dataset.demo;
    disconnectElementsOfOldPage(name);
    if (!demoByName.has(name)) this.addDemo(name);
    this.demo = demoByName.get(name);
    this.demo.elements.add(this);
    this.onClick(".demo-run", () => this.demo.runInBrowser(this));
    this.onClick(".demo-stop", () => this.demo.stopPython());
  }

  // Leaves the demo, and closes it if this was its last element.
  disconnectedCallback() {
    const { demo } = this;
    const wasMember = demo.elements.delete(this);
    if (wasMember && demo.elements.size === 0) {
      demoByName.delete(demo.name);
      demo.close();
    }
  }

  // Creates a demo, and has it show the values that the page's URL names.
  addDemo(name) {
    // The URL names the parameters of the page's first demo as `RATE`, and those of another as `gd.RATE`.
    const firstPanel = document.querySelector("demo-controls");
    const isFirstDemo = firstPanel?.dataset.demo === name;
    const urlPrefix = isFirstDemo ? "" : `${name}.`;
    const demo = new Demo(name, JSON.parse(this.dataset.settings), urlPrefix);
    demoByName.set(name, demo);
    // The demo's other elements have to be connected first.
    queueMicrotask(() => openAtValuesInUrl(demo));
  }

  onClick(selector, action) {
    this.querySelector(selector)?.addEventListener("click", action);
  }

  // Shows or hides a button. One that vanishes while it has the focus hands that to `nextToFocus`.
  showButton(selector, isVisible, nextToFocus) {
    const button = this.querySelector(selector);
    if (!button) return;
    const losesFocus = !isVisible && button.matches(":focus");
    button.hidden = !isVisible;
    if (losesFocus) nextToFocus?.focus({ preventScroll: true });
  }

  // Shows what Python in the browser is doing. `nextToFocus` takes the focus when the Stop button vanishes.
  renderPythonStatus(nextToFocus) {
    const { state, text = "", agrees } = this.demo.pythonStatus;
    const canStop = state === "loading" || state === "running";
    this.showButton(".demo-stop", canStop, nextToFocus);

    const status = this.querySelector(".demo-live");
    if (!status || !state) return;
    status.dataset.state = state;
    // `agrees` is undefined until the browser's first run has been compared with the build's.
    if (agrees !== undefined) status.dataset.agrees = agrees;
    status.firstElementChild.textContent = text;
    const needsOtherWayToRun = state === "unavailable" || agrees === false;
    status.querySelector("a").hidden = !needsOtherWayToRun;
  }
}

// Takes from a demo the elements that are no longer in the document.
// Instant navigation may connect the elements of a new page before it disconnects those of the old one.
function disconnectElementsOfOldPage(demoName) {
  const demo = demoByName.get(demoName);
  if (!demo) return;
  for (const element of [...demo.elements]) {
    if (!element.isConnected) element.disconnectedCallback();
  }
}

// Shows the values that the page's URL names. A URL that someone has shared also scrolls to their control.
async function openAtValuesInUrl(demo) {
  const [navigationEntry] = performance.getEntriesByType("navigation");
  // After a reload or going back, the browser restores the scroll position itself.
  const isFirstVisit = navigationEntry?.type === "navigate" && !hasUsedHistory;
  const urlNamesValues = await demo.followUrl();
  if (!urlNamesValues || !isFirstVisit) return;

  const hasScrollPosition = location.hash !== "" || scrollY !== 0;
  const isEmbedded = window !== window.top;
  if (hasScrollPosition || isEmbedded) return;

  const panels = [...demo.elements].filter((element) => element.controls);
  const hasOtherValue = (control) => control.label !== control.parameter.default;
  const changedPanel = panels.find((panel) => panel.controls.some(hasOtherValue));
  const panelToShow = changedPanel ?? panels[0];
  panelToShow?.scrollIntoView({ block: "end" });
}

addEventListener("popstate", () => {
  hasUsedHistory = true;
  for (const demo of demoByName.values()) demo.followUrl();
});

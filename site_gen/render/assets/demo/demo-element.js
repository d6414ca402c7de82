// What the panels of controls and the bar for editing have in common.
import { Demo } from "./demo.js";

const demos = new Map(); // The demos of the current page, keyed by name.
let hasUsedHistory = false; // With instant navigation, going back loads no new document.

// Being a custom element, this also starts on a page that Material's instant navigation swaps in.
export class DemoElement extends HTMLElement {
  connectedCallback() {
    const name = this.dataset.demo;
    // Instant navigation may connect the elements of a new page before it disconnects those of the old one.
    for (const element of [...(demos.get(name)?.elements ?? [])]) {
      if (!element.isConnected) element.disconnectedCallback();
    }
    if (!demos.has(name)) this.addDemo(name);
    this.demo = demos.get(name);
    this.demo.elements.add(this);
    this.onClick(".demo-run", () => this.demo.runInBrowser(this));
    this.onClick(".demo-stop", () => this.demo.stopPython());
  }

  disconnectedCallback() {
    const { demo } = this;
    if (!demo.elements.delete(this) || demo.elements.size) return;
    demos.delete(demo.name);
    demo.close();
  }

  addDemo(name) {
    const isFirst = document.querySelector("demo-controls")?.dataset.demo === name;
    const demo = new Demo(name, JSON.parse(this.dataset.settings), isFirst ? "" : `${name}.`);
    demos.set(name, demo);
    // The demo's other elements start first.
    queueMicrotask(() => openAtValues(demo));
  }

  onClick(selector, action) {
    this.querySelector(selector)?.addEventListener("click", action);
  }

  // Shows or hides a button. One that vanishes while it has the focus hands that to `successor`.
  showButton(selector, isShown, successor) {
    const button = this.querySelector(selector);
    if (!button) return;
    const losesFocus = !isShown && button.matches(":focus");
    button.hidden = !isShown;
    if (losesFocus) successor?.focus({ preventScroll: true });
  }

  renderPythonStatus(successor) {
    const { state, text = "", agrees } = this.demo.pythonStatus;
    this.showButton(".demo-stop", state === "loading" || state === "running", successor);
    const status = this.querySelector(".demo-live");
    if (!status || !state) return;
    status.dataset.state = state;
    if (agrees !== undefined) status.dataset.agrees = agrees;
    status.firstElementChild.textContent = text;
    status.querySelector("a").hidden = state !== "unavailable" && agrees !== false;
  }
}

// A URL that someone has shared opens at the control that it has moved. Going back leaves the scroll position.
async function openAtValues(demo) {
  const [visit] = performance.getEntriesByType("navigation");
  const isFirstVisit = visit?.type === "navigate" && !hasUsedHistory;
  const namesValues = await demo.followUrl();
  if (!namesValues || !isFirstVisit || location.hash || scrollY || window !== top) return;
  const panels = [...demo.elements].filter((element) => element.controls);
  const isMoved = ({ parameter, label }) => label !== parameter.default;
  const panel = panels.find(({ controls }) => controls.some(isMoved)) ?? panels[0];
  panel?.scrollIntoView({ block: "end" });
}

addEventListener("popstate", () => {
  hasUsedHistory = true;
  for (const demo of demos.values()) demo.followUrl();
});

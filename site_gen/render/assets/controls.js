// A demo's sliders and menus, and the copy buttons. The build ran every value, so choosing one only fetches what
// that run showed, and puts it in the place of the page's [data-swap] elements.
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  // A page with figures of several demos names the demo around each.
  const demoOf = (element) => element.closest("[data-demo]")?.dataset.demo;
  const ofDemo = (selector, demo) => all(selector).filter((element) => demoOf(element) === demo);

  async function fetched(url) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(response.statusText);
    return response;
  }

  // Makes an element like `fresh`. The controls in it stay in the page, or they would lose the focus and the drag.
  function update(element, fresh) {
    const holders = (parent) => all(":scope > :is(demo-controls, :has(demo-controls))", parent);
    if (element.matches("demo-controls")) return;
    const [kept, places] = [holders(element), holders(fresh)];
    if (!kept.length) return element.replaceWith(fresh);
    for (const child of [...element.childNodes]) if (!kept.includes(child)) child.remove();
    let next = 0;
    for (const child of [...fresh.childNodes]) {
      if (child === places[next]) update(kept[next++], child);
      else element.insertBefore(child, kept[next] ?? null);
    }
  }

  // The chosen value of one demo, which all of that demo's controls on the page share.
  class Demo {
    shown = {};
    wanted = {};

    constructor(name) {
      this.name = name;
      this.parts = new Map([[undefined, this.swappable.map((part) => part.cloneNode(true))]]);
      // Two demos can have a parameter of the same name.
      this.prefix = name === demoOf(document.querySelector("demo-controls")) ? "" : `${name}.`;
    }

    get swappable() {
      return ofDemo("[data-swap]", this.name);
    }
    get panels() {
      return ofDemo("demo-controls", this.name).filter((panel) => panel.demo);
    }
    get controls() {
      return this.panels.flatMap((panel) => panel.controls);
    }

    async choose(control, choice, panel) {
      if (!(await this.show(control, choice, panel))) return;
      const address = new URL(location);
      for (const { name } of this.controls) address.searchParams.delete(this.prefix + name);
      if (choice?.url) address.searchParams.set(this.prefix + control.name, choice.label);
      history.replaceState(history.state, "", address);
      // Instant navigation makes links within the page absolute, so they would lead back to the old value.
      for (const link of document.links) {
        if (link.hash && link.pathname === location.pathname) link.search = location.search;
      }
    }

    // Shows the value that the address names, and returns the panel of its control.
    async followAddress() {
      const query = new URLSearchParams(location.search);
      for (const control of this.controls) {
        const choice = control.choices.find(
          ({ label, url }) => url && label === query.get(this.prefix + control.name),
        );
        if (choice) return this.show(control, choice).then(() => control.panel);
      }
      await this.show();
    }

    // Without a choice, this shows the written values. It returns whether the choice is now on the page.
    async show(control, choice, panel) {
      const wanted = (this.wanted = choice?.url ? { name: control.name, ...choice } : {});
      this.setState(wanted, true);
      if (!this.parts.has(wanted.url))
        this.parts.set(
          wanted.url,
          this.load(wanted.url).catch(() => null),
        );
      const parts = await this.parts.get(wanted.url);
      if (!parts) this.parts.delete(wanted.url); // The next attempt may succeed.
      if (wanted !== this.wanted || !this.panels.some((each) => each.demo === this)) return false;

      // The control in use stays under the pointer, although the output above it may grow or shrink.
      const top = panel?.getBoundingClientRect().top;
      if (parts && wanted.url !== this.shown.url) this.swap(parts);
      if (parts) this.shown = wanted;
      for (const each of this.panels) each.querySelector(".demo-params-error").hidden = Boolean(parts);
      this.setState(this.shown, false);
      if (panel) scrollBy(0, panel.getBoundingClientRect().top - top);
      return Boolean(parts);
    }

    // One parameter moves at a time, so all the others go back to their written values.
    setState(value, isLoading) {
      for (const { name, choices, field, readout } of this.controls) {
        const index = choices.findIndex(({ url }) => url === (name === value.name ? value.url : undefined));
        field.value = index;
        if (readout) readout.textContent = field.ariaValueText = choices[index].label;
      }
      for (const panel of this.panels) panel.querySelector("button").ariaDisabled = !value.url;
      for (const element of [...this.panels, ...this.swappable]) element.ariaBusy = isLoading || null;
    }

    // The parts come with their pictures ready, so that everything changes at once.
    async load(url) {
      const response = await fetched(url);
      const { content } = Object.assign(document.createElement("template"), {
        innerHTML: await response.text(),
      });
      for (const name of ["href", "src"]) {
        for (const element of all(`[${name}^="."]`, content)) {
          element.setAttribute(name, new URL(element.getAttribute(name), response.url));
        }
      }
      const parts = this.parts
        .get(undefined)
        .map((part) =>
          document.importNode(content.querySelector(`[data-swap="${part.dataset.swap}"]`) ?? part, true),
        );
      const pictures = parts.flatMap((part) => all("img", part));
      for (const picture of pictures) picture.loading = "eager";
      // A picture that arrives but cannot be decoded is the demo's doing, and must not hold back its value.
      await Promise.all(pictures.map((picture) => picture.decode().catch(() => fetched(picture.src))));
      return parts;
    }

    // The page gets copies, so a picture that failed once is requested again.
    swap(parts) {
      const folds = all("details[id]").map(({ id, open }) => ({ id, open }));
      this.swappable.forEach((part, index) => update(part, parts[index].cloneNode(true)));
      for (const { id, open } of folds) document.getElementById(id)?.toggleAttribute("open", open);
    }
  }

  // Being a custom element, a panel also starts on a page that Material's instant navigation swaps in.
  customElements.define(
    "demo-controls",
    class extends HTMLElement {
      connectedCallback() {
        this.controls = all(".demo-param", this).map((label) => ({
          panel: this,
          name: label.dataset.param,
          choices: JSON.parse(label.dataset.choices), // Only the written choice has no `url`.
          field: label.querySelector("input, select"),
          readout: label.querySelector(".demo-param-value"),
        }));
        const shared = ofDemo("demo-controls", demoOf(this)).find((panel) => panel.demo)?.demo;
        this.demo = shared ?? new Demo(demoOf(this));
        for (const control of this.controls) this.listenTo(control);
        this.querySelector("button").onclick = () => this.demo.choose(null, null, this);
        if (shared) return;
        addEventListener("popstate", this.followAddress);
        // The demo's other panels start first. A shared address then opens at the control that it has moved.
        queueMicrotask(async () => {
          const panel = await this.followAddress();
          if (!location.hash && !scrollY) panel?.scrollIntoView({ block: "end" });
        });
      }

      disconnectedCallback() {
        removeEventListener("popstate", this.followAddress);
      }

      followAddress = () => this.demo.followAddress();

      // A browser moves a slider as soon as a finger lands on it. That counts only once the finger lifts or moves
      // sideways, since it may be about to scroll the page.
      listenTo(control) {
        const { field, choices } = control;
        let touch = null;
        const choose = () => this.demo.choose(control, choices[field.value], this);
        field.oninput = () => (!touch || touch.isSliding) && choose();
        if (field.type !== "range") return;
        field.onpointerdown = ({ pointerType, clientX, clientY }) => {
          touch = pointerType === "touch" ? { clientX, clientY } : null;
        };
        field.onpointermove = ({ clientX, clientY }) => {
          if (!touch || touch.isSliding) return;
          touch.isSliding =
            Math.abs(clientX - touch.clientX) > Math.max(8, Math.abs(clientY - touch.clientY));
          if (touch.isSliding) choose();
        };
        field.onpointerup = () => touch && ((touch = null), choose());
        const restore = () => this.demo.setState(this.demo.wanted, Boolean(this.ariaBusy));
        field.onpointercancel = restore;
        for (const type of ["touchend", "touchcancel"]) {
          field.addEventListener(type, () => touch && ((touch = null), restore()));
        }
      }
    },
  );

  document.addEventListener("click", async ({ target }) => {
    const button = target.closest("button.copy");
    if (!button) return;
    await navigator.clipboard.writeText(button.parentElement.querySelector("pre").textContent);
    button.ariaLabel = button.dataset.copied;
    button.classList.add("copied");
    setTimeout(() => Object.assign(button, { ariaLabel: button.title, className: "copy" }), 2000);
  });
})();

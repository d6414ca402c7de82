// A demo's sliders and menus. The build ran every value, so choosing one only fetches what that run showed,
// and puts it in the place of the page's [data-swap] elements.
// Being a custom element, it also starts on a page that Material's instant navigation swaps in.
customElements.define("demo-controls", class extends HTMLElement {
  connectedCallback() {
    this.controls = [...this.querySelectorAll(".demo-param")].map((label) => ({
      name: label.dataset.param,
      choices: JSON.parse(label.dataset.choices), // Only the written choice has no `url`.
      field: label.querySelector("input, select"),
      readout: label.querySelector(".demo-param-value"),
    }));
    this.parts = new Map([[undefined, [...document.querySelectorAll("[data-swap]")]]]);
    this.shown = this.wanted = {};

    for (const control of this.controls) {
      control.field.oninput = () => this.choose(control, control.choices[control.field.value]);
    }
    this.querySelector("button").onclick = () => this.choose();
    addEventListener("popstate", this.followAddress);
    this.followAddress();
  }

  disconnectedCallback() {
    removeEventListener("popstate", this.followAddress);
  }

  followAddress = () => {
    const query = new URLSearchParams(location.search);
    for (const control of this.controls) {
      const choice = control.choices.find(({ label, url }) => url && label === query.get(control.name));
      if (choice) return this.show(control, choice);
    }
    return this.show();
  };

  async choose(control, choice) {
    if (!(await this.show(control, choice))) return;
    const address = new URL(location);
    for (const { name } of this.controls) address.searchParams.delete(name);
    if (choice?.url) address.searchParams.set(control.name, choice.label);
    history.replaceState(history.state, "", address);
    // Instant navigation makes links within the page absolute, so they would lead back to the old value.
    for (const link of document.links) {
      if (link.hash && link.pathname === location.pathname) link.search = location.search;
    }
  }

  // Without a choice, it shows the written values. It returns whether the choice is now on the page.
  async show(control, choice) {
    const wanted = (this.wanted = choice?.url ? { control, choice, url: choice.url } : {});
    this.setFields(wanted);
    this.ariaBusy = true;
    if (!this.parts.has(wanted.url)) this.parts.set(wanted.url, this.load(wanted.url).catch(() => null));
    const parts = await this.parts.get(wanted.url);
    if (!parts) this.parts.delete(wanted.url); // The next attempt may succeed.
    if (wanted !== this.wanted || !this.isConnected) return false;

    this.ariaBusy = false;
    this.querySelector(".demo-params-error").hidden = Boolean(parts);
    if (parts) {
      this.swap(parts);
      this.shown = wanted;
    }
    this.setFields(this.shown);
    return Boolean(parts);
  }

  // One parameter moves at a time, so all the others go back to their written values.
  setFields({ control: moved, choice: chosen }) {
    for (const control of this.controls) {
      const { choices, field, readout } = control;
      const choice = control === moved ? chosen : choices.find(({ url }) => !url);
      field.value = choices.indexOf(choice);
      if (readout) readout.textContent = field.ariaValueText = choice.label;
    }
    this.querySelector("button").ariaDisabled = !moved;
  }

  // The parts come with their pictures ready, so that everything changes at once.
  async load(url) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(response.statusText);
    const { content } = Object.assign(document.createElement("template"), { innerHTML: await response.text() });
    const parts = this.parts.get(undefined).map(({ dataset }) =>
      document.importNode(content.querySelector(`[data-swap="${dataset.swap}"]`), true));
    const pictures = parts.flatMap((part) => [...part.querySelectorAll("img")]);
    for (const picture of pictures) picture.loading = "eager";
    await Promise.allSettled(pictures.map((picture) => picture.decode()));
    return parts;
  }

  // The block in the middle of the window stays where it is, although the output above it may grow or shrink.
  swap(parts) {
    const box = (element) => element.getBoundingClientRect();
    const inSight = [...document.querySelectorAll(".demo-block")].find((block) => box(block).bottom > innerHeight / 2);
    const top = inSight && box(inSight).top;
    document.querySelectorAll("[data-swap]").forEach((part, index) => {
      if (part !== parts[index]) part.replaceWith(parts[index]);
    });
    const successor = document.getElementById(inSight?.id);
    if (successor) scrollBy(0, box(successor).top - top);
  }
});

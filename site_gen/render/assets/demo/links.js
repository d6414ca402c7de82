// Keeps the page's URL, the links to a demo and its embed code at the values that are shown.

const LOCAL_HOST = /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/; // For example, 127.0.0.1.

// Writes values into the page's URL, in place of those of all `names`. Each name there starts with `prefix`.
export function showInAddressBar(names, values, prefix) {
  const url = new URL(location);
  for (const name of names) url.searchParams.delete(prefix + name);
  for (const [name, label] of Object.entries(values)) url.searchParams.set(prefix + name, label);
  history.replaceState(history.state, "", url);
}

// Puts the values into each link to the URL `demoPage`, and into the embed code.
export function updateLinks(demoPage, values) {
  const query = String(new URLSearchParams(values));
  for (const link of document.links) {
    if (link.origin !== location.origin) continue;
    // With another query than the page's own, a link within the page would load it again.
    const staysInPage = link.hash && link.pathname === location.pathname;
    if (staysInPage) link.search = location.search;
    else if (link.pathname === demoPage.pathname) link.search = query;
  }
  updateEmbedCode(query);
}

// Writes the URL with this query, and with the colours that the reader has chosen, into the embed code.
function updateEmbedCode(query) {
  const embedSection = document.querySelector(".demo-embed");
  if (!embedSection) return;
  const colourMenu = embedSection.querySelector("select");
  colourMenu.onchange = () => updateEmbedCode(query); // This replaces the handler that has the last query.

  const url = new URL(embedSection.dataset.embed, location);
  url.search = query;
  if (colourMenu.value) url.searchParams.set("color-scheme", colourMenu.value);

  // The reader pastes the code as HTML, in which an ampersand has to be escaped.
  const urlInCode = embedSection.querySelector("pre span");
  urlInCode.textContent = url.href.replaceAll("&", "&amp;");
  const localHostWarning = embedSection.querySelector(".demo-embed-local");
  localHostWarning.hidden = !LOCAL_HOST.test(url.hostname);
}

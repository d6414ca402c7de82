// Keeps the page's URL, the links to a demo and its embed code at the values that are shown.

const LOCAL_HOST = /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/;

// Writes values into the page's URL, in place of those of all `names`. Each name there starts with `prefix`.
export function showInAddressBar(names, values, prefix) {
  const url = new URL(location);
  for (const name of names) url.searchParams.delete(prefix + name);
  for (const [name, label] of Object.entries(values)) url.searchParams.set(prefix + name, label);
  history.replaceState(history.state, "", url);
}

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

function updateEmbedCode(query) {
  const fold = document.querySelector(".demo-embed");
  if (!fold) return;
  const colours = fold.querySelector("select");
  colours.onchange = () => updateEmbedCode(query);
  const url = new URL(fold.dataset.embed, location);
  url.search = query;
  if (colours.value) url.searchParams.set("color-scheme", colours.value);
  fold.querySelector("pre span").textContent = url.href.replaceAll("&", "&amp;");
  fold.querySelector(".demo-embed-local").hidden = !LOCAL_HOST.test(url.hostname);
}

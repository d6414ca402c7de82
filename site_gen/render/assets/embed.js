// Gives an embed page its colours: those that its URL asks for, or else the site's, or else the system's.
(() => {
  const SCHEMES = new Map([
    ["light", "default"],
    ["dark", "slate"],
  ]);
  const asked = SCHEMES.get(new URLSearchParams(location.search).get("color-scheme"));
  const ofSystem = matchMedia("(prefers-color-scheme: dark)").matches ? "slate" : "default";
  const { dataset } = document.body;
  dataset.mdColorScheme = asked || dataset.mdColorScheme || ofSystem;
  document.documentElement.classList.remove("no-js");
})();

// Gives an embed page its colours: those that its URL asks for, or else the site's, or else the system's.
(() => {
  const MATERIAL_SCHEMES = new Map([
    ["light", "default"],
    ["dark", "slate"],
  ]);
  const query = new URLSearchParams(location.search);
  const schemeOfUrl = MATERIAL_SCHEMES.get(query.get("color-scheme"));
  const schemeOfSite = document.body.dataset.mdColorScheme;
  const systemPrefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const schemeOfSystem = MATERIAL_SCHEMES.get(systemPrefersDark ? "dark" : "light");
  document.body.dataset.mdColorScheme = schemeOfUrl || schemeOfSite || schemeOfSystem;
  document.documentElement.classList.remove("no-js");
})();

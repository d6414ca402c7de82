// Runs the site's search without a browser: node search.mjs SITE_FOLDER LANGUAGE [TRANSLATION_FOLDER]
// It reads a JSON list of queries, and prints for each the URLs of its hits and whether the first is so named.
import { readFileSync } from "node:fs";
import { register } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

// Before version 22, Node takes a .js file for a module only if a package.json says so.
const hook = 'export const load = (url, context, next) => next(url, { ...context, format: "module" });';
register(`data:text/javascript,${encodeURIComponent(hook)}`);

const [site, language, folder = ""] = process.argv.slice(2);
const { Finder } = await import(pathToFileURL(join(site, "assets/site-gen/search/finder.js")));
const read = (name) => JSON.parse(readFileSync(join(site, folder, `browse/search-${name}.json`), "utf8"));

const finder = new Finder(read("names"), null, language);
finder.add(read("symbols"));
await finder.addTexts(read("texts"));
const answers = JSON.parse(readFileSync(0, "utf8")).map((query) => {
  const hits = finder.find(query);
  return { urls: hits.slice(0, 10).map(({ page }) => page.url), isNamed: Boolean(hits[0]?.isNamed) };
});
console.log(JSON.stringify(answers));

// Bundles each library into one file of ../assets/libraries/, beside the licences of all that it holds.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const FOLDER = "../assets/libraries";

const { metafile } = await build({
  entryPoints: ["codemirror.js", "dompurify.js", "minisearch.js"],
  outdir: FOLDER,
  bundle: true,
  format: "esm",
  minify: true,
  metafile: true,
});

const packages = new Set();
for (const path of Object.keys(metafile.inputs)) {
  const folder = path.match(/^node_modules\/(@[^/]+\/)?[^/]+/);
  if (folder) packages.add(folder[0]);
}
const licences = [];
for (const folder of [...packages].sort()) {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  licences.push(`${name} ${version}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`);
}
writeFileSync(`${FOLDER}/LICENSES.txt`, licences.join("\n\n"));

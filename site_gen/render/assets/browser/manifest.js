// Loads what the build has written about a demo. See render/demo/manifest_file.py.
import { Unavailable } from "../demo/unavailable.js";
import { fetched } from "../fetched.js";

// After a deploy, a cached file may not fit the others any more.
const FRESH = { cache: "no-cache" };

const manifests = new WeakMap();

// Returns a demo's manifest, whose `load` fetches a file that the manifest names.
export function manifestOf(demo) {
  if (!manifests.has(demo)) {
    const loading = load(demo.browser);
    loading.catch(() => manifests.delete(demo));
    manifests.set(demo, loading);
  }
  return manifests.get(demo);
}

async function load({ manifest, digest, words }) {
  const url = new URL(manifest, location);
  const response = await fetched(url, FRESH);
  const fields = await response.json();
  // A page that was opened before a deploy may show other code than the site now has.
  if (fields.digest !== digest) throw new Unavailable(words.outdated);
  return { ...fields, load: (file) => fetched(new URL(file, url), FRESH) };
}

// Loads what the build has written about a demo. See render/demo/browser_files.py.
import { fetched } from "../demo/slots.js";

// After a deploy, a cached file may not fit the others any more.
const FRESH = { cache: "no-cache" };

const manifests = new WeakMap();

// Returns a demo's manifest, whose `load` fetches a file that the manifest names.
export function manifestOf(demo) {
  if (!manifests.has(demo)) {
    const loading = load(new URL(demo.browser.manifest, location));
    loading.catch(() => manifests.delete(demo));
    manifests.set(demo, loading);
  }
  return manifests.get(demo);
}

async function load(url) {
  const response = await fetched(url, FRESH);
  const fields = await response.json();
  return { ...fields, load: (file) => fetched(new URL(file, url), FRESH) };
}

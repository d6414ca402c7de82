// Loads what the build has written about a demo. See render/demo/manifest_file.py.
import { Unavailable } from "../demo/unavailable.js";
import { fetchOrThrow } from "../fetched.js";

// After a deploy, a cached file may not fit the others any more.
const REVALIDATE_CACHE = { cache: "no-cache" };

const manifestPromiseByDemo = new WeakMap();

// Returns a promise of a demo's manifest. It is fetched once, or again after a failure.
export function manifestOf(demo) {
  if (!manifestPromiseByDemo.has(demo)) {
    const manifestPromise = fetchManifest(demo.browser);
    manifestPromise.catch(() => manifestPromiseByDemo.delete(demo));
    manifestPromiseByDemo.set(demo, manifestPromise);
  }
  return manifestPromiseByDemo.get(demo);
}

// Returns the fields of a manifest, with a function `fetchFile` that fetches a file which the manifest names.
async function fetchManifest(browserSettings) {
  const manifestUrl = new URL(browserSettings.manifest, location);
  const response = await fetchOrThrow(manifestUrl, REVALIDATE_CACHE);
  const fields = await response.json();
  // A page that was opened before a deploy may show other code than the site now has.
  if (fields.digest !== browserSettings.digest) throw new Unavailable(browserSettings.words.outdated);

  const fetchFile = (relativeUrl) => fetchOrThrow(new URL(relativeUrl, manifestUrl), REVALIDATE_CACHE);
  return { ...fields, fetchFile };
}

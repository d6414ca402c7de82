// Runs in the Web Worker, where it loads Pyodide and calls the steps of site_gen/browser/session.py.

// A demo's environment variables are those that a build gives it.
const VARIABLES = {
  PYTHONHASHSEED: "0",
  MPLBACKEND: "Agg",
  TZ: "UTC",
  LANG: "C.UTF-8",
  SOURCE_DATE_EPOCH: "0",
};
const NO_CHANGES = { lines: {}, edits: {} };

let pyodide;
let session;
let memoryCopy = new Uint8Array();

const calls = {
  // Returns the name of a package that is not available, if there is one.
  async load({ pickled, language, code, inputs }, folder) {
    pyodide ??= await newPyodide(folder, code);
    const { Session } = pyodide.pyimport("site_gen.browser.session");
    session = Session(pickled, JSON.stringify(language), inputs);
    const missing = await session.install();
    if (!missing) await session.prepare(JSON.stringify(NO_CHANGES));
    return missing;
  },

  // `load` has prepared the unchanged demo.
  compare() {
    runAndForget();
    return session.compare();
  },

  async run({ changes, unchangedFiles }) {
    await session.prepare(JSON.stringify(changes));
    runAndForget();
    return session.report(JSON.stringify(unchangedFiles));
  },
};

self.onmessage = async ({ data: { name, argument, folder } }) => {
  try {
    postMessage({ answer: await calls[name](argument, folder) });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};

// Returns Pyodide with our own code in it, which comes as a zip file.
async function newPyodide(folder, code) {
  fetchThroughPage(folder);
  useUtc();
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    importModule(`${folder}pyodide.mjs`),
    importModule(`${folder}pyodide.asm.mjs`),
  ]);
  const python = await loadPyodide({
    indexURL: folder,
    createPyodideModule,
    env: VARIABLES,
    packages: ["jinja2"],
  });
  python.unpackArchive(code, "zip", {
    extractDir: python.runPython("import site; site.getsitepackages()[0]"),
  });
  return python;
}

// Runs the prepared demo, and then puts Python's memory back as it was, as if the demo had run in a fork. So no
// run sees the variables, figures or settings of another. Only the libraries that `prepare` has imported stay.
// Pyodide links a package's compiled code when it installs the package, so a run changes nothing of Python
// outside that memory but its open files.
function runAndForget() {
  const { FS, _module: wasm } = pyodide;
  const run = session.run;
  const openFiles = new Set(FS.streams.map((stream) => stream?.fd));
  if (memoryCopy.length !== wasm.HEAPU8.length) memoryCopy = new Uint8Array(wasm.HEAPU8.length);
  memoryCopy.set(wasm.HEAPU8);
  run();
  wasm.HEAPU8.set(memoryCopy);
  for (const stream of FS.streams) {
    if (stream && !openFiles.has(stream.fd)) FS.close(stream);
  }
  run.destroy();
}

// Has the page fetch whatever lies in a folder.
function fetchThroughPage(folder) {
  const fetchDirectly = fetch;
  globalThis.fetch = (resource, options) => {
    const url = String(resource.url ?? resource);
    if (!url.startsWith(folder)) return fetchDirectly(resource, options);
    const type = url.endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
    const { port1, port2 } = new MessageChannel();
    postMessage({ download: url }, [port2]);
    return new Promise((resolve) => {
      port1.onmessage = ({ data }) => resolve(new Response(data, { headers: { "Content-Type": type } }));
    });
  };
}

async function importModule(url) {
  const source = await (await fetch(url)).text();
  return import(`data:text/javascript,${encodeURIComponent(source)}`);
}

// Pyodide takes the local time from JavaScript's Date, whatever the variable TZ says.
function useUtc() {
  class UtcDate extends Date {
    constructor(...parts) {
      super(...(parts.length > 1 ? [Date.UTC(...parts)] : parts));
    }

    getTimezoneOffset() {
      return 0;
    }
  }
  for (const unit of ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds"]) {
    UtcDate.prototype[`get${unit}`] = Date.prototype[`getUTC${unit}`];
  }
  globalThis.Date = UtcDate;
}

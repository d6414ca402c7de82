// Runs in the Web Worker, where it loads Pyodide and calls the steps of site_gen/browser/session.py.

// A demo's environment variables are those that a build gives it.
const ENVIRONMENT_VARIABLES = {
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

// The page calls these functions by their names.
const commands = {
  // Loads Pyodide and prepares the unchanged demo. Returns the name of a package that is not available, if any.
  async load({ pickled, language, code, inputs }, pyodideFolder) {
    pyodide ??= await startPyodide(pyodideFolder, code);
    const { Session } = pyodide.pyimport("site_gen.browser.session");
    session = Session(pickled, JSON.stringify(language), inputs);
    const missingPackage = await session.install();
    if (!missingPackage) await session.prepare(JSON.stringify(NO_CHANGES));
    return missingPackage;
  },

  // Runs the demo that `load` has prepared, and returns as JSON how its result compares with the build's.
  compare() {
    runAndRestoreMemory();
    return session.compare();
  },

  // Runs the demo with the reader's changes, and returns its HTML and files as JSON.
  async run({ changes, unchangedFiles }) {
    await session.prepare(JSON.stringify(changes));
    runAndRestoreMemory();
    return session.report(JSON.stringify(unchangedFiles));
  },
};

self.onmessage = async ({ data }) => {
  try {
    const command = commands[data.name];
    const answer = await command(data.argument, data.folder);
    postMessage({ answer });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};

// Returns Pyodide, loaded from the URL `folder`, with the zip file of our own Python code installed in it.
async function startPyodide(folder, zipOfOurCode) {
  routeFetchThroughPage(folder);
  useUtc();
  const [loaderModule, runtimeModule] = await Promise.all([
    importModule(`${folder}pyodide.mjs`),
    importModule(`${folder}pyodide.asm.mjs`),
  ]);
  const python = await loaderModule.loadPyodide({
    indexURL: folder,
    createPyodideModule: runtimeModule.default,
    env: ENVIRONMENT_VARIABLES,
    packages: ["jinja2"],
  });

  const sitePackages = python.runPython("import site; site.getsitepackages()[0]");
  python.unpackArchive(zipOfOurCode, "zip", { extractDir: sitePackages });
  return python;
}

// Runs the prepared demo, and then puts Python's memory back as it was, as if the demo had run in a fork. So no
// run sees the variables, figures or settings of another. Only the libraries that `prepare` has imported stay.
// Pyodide links a package's compiled code when it installs the package, so a run changes nothing of Python
// outside that memory but its open files.
function runAndRestoreMemory() {
  const { FS: fileSystem, _module: wasm } = pyodide;
  // This proxy is a Python object, so it has to exist in the copy of the memory to be destroyed afterwards.
  const runDemo = session.run;
  const descriptorsBefore = new Set(fileSystem.streams.map((stream) => stream?.fd));

  // `HEAPU8` is all of Python's memory as bytes, and is replaced whenever that memory grows.
  if (memoryCopy.length !== wasm.HEAPU8.length) memoryCopy = new Uint8Array(wasm.HEAPU8.length);
  memoryCopy.set(wasm.HEAPU8);
  runDemo();
  wasm.HEAPU8.set(memoryCopy);

  for (const stream of fileSystem.streams) {
    const wasOpenedByRun = stream && !descriptorsBefore.has(stream.fd);
    if (wasOpenedByRun) fileSystem.close(stream);
  }
  runDemo.destroy();
}

// Replaces the worker's `fetch` with one that has the page download whatever lies below the URL `folder`.
function routeFetchThroughPage(folder) {
  const fetchDirectly = fetch;
  globalThis.fetch = (resource, options) => {
    const url = String(resource.url ?? resource); // The resource is a Request, a URL or a string.
    return url.startsWith(folder) ? fetchThroughPage(url) : fetchDirectly(resource, options);
  };
}

// Asks the page to download a file, and returns a promise of a Response with its content.
function fetchThroughPage(url) {
  // A browser compiles WebAssembly from a response only if that has the right type.
  const contentType = url.endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
  const { port1: workerPort, port2: pagePort } = new MessageChannel();
  postMessage({ download: url }, [pagePort]);
  return new Promise((resolve) => {
    workerPort.onmessage = ({ data: content }) => {
      resolve(new Response(content, { headers: { "Content-Type": contentType } }));
    };
  });
}

// Imports a module by way of our own `fetch`, which a plain `import` of its URL would not use.
async function importModule(url) {
  const response = await fetch(url);
  const source = await response.text();
  return import(`data:text/javascript,${encodeURIComponent(source)}`);
}

// Replaces the worker's `Date` with one whose local time is UTC.
// Pyodide takes the local time from JavaScript's Date, whatever the variable TZ says.
function useUtc() {
  class UtcDate extends Date {
    constructor(...dateArguments) {
      // Several arguments are a year, a month and so on, which Date would read as local time.
      if (dateArguments.length > 1) super(Date.UTC(...dateArguments));
      else super(...dateArguments);
    }

    getTimezoneOffset() {
      return 0;
    }
  }
  // Each method such as `getHours` becomes the same as `getUTCHours`.
  for (const unit of ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds"]) {
    UtcDate.prototype[`get${unit}`] = Date.prototype[`getUTC${unit}`];
  }
  globalThis.Date = UtcDate;
}

// The Web Worker in which Python runs. It starts from a data: URL, so its origin is opaque, and it cannot reach
// the storage that all of one owner's sites share on GitHub Pages.
import { fetchOrThrow } from "../fetched.js";

const WORKER_SCRIPT_URL = new URL("worker.js", import.meta.url);

// A call ends with this error if the worker is terminated.
export class Stopped extends Error {}

export class PythonWorker {
  hasBeenCalled = false;
  hasFailedDownload = false;
  downloadedBytes = 0;
  abortController = new AbortController();
  pendingCall = null; // The functions that resolve and reject the promise of the latest call.

  // `onProgress` gets the number of bytes that have arrived from `pyodideFolder`, which is a URL.
  constructor(pyodideFolder, onProgress) {
    this.pyodideFolder = pyodideFolder;
    this.onProgress = onProgress;
  }

  get isTerminated() {
    return this.abortController.signal.aborted;
  }

  // Calls one of the commands of worker.js, and returns its answer, which nobody should trust.
  async call(name, argument) {
    this.worker ??= await this.startWorker();
    this.hasBeenCalled = true;
    return new Promise((resolve, reject) => {
      this.pendingCall = { resolve, reject };
      // If `terminate` was called while the worker was starting, it has to end that worker and this call too.
      if (this.isTerminated) this.terminate();
      else this.worker.postMessage({ name, argument, folder: this.pyodideFolder });
    });
  }

  // Ends the worker, its downloads and the call that is under way.
  terminate() {
    this.abortController.abort();
    this.worker?.terminate();
    this.pendingCall?.reject(new Stopped());
  }

  // Returns a new Web Worker that runs worker.js.
  async startWorker() {
    const response = await fetchOrThrow(WORKER_SCRIPT_URL);
    const source = await response.text();
    const worker = new Worker(`data:text/javascript,${encodeURIComponent(source)}`, { type: "module" });
    worker.onerror = (event) => this.pendingCall?.reject(new Error(event.message));
    worker.onmessage = (event) => this.onMessage(event);
    return worker;
  }

  // Handles a message from the worker, which asks for a download, or ends the call with an error or an answer.
  onMessage({ data, ports }) {
    const [replyPort] = ports;
    if (data.download) this.download(data.download, replyPort);
    else if (data.error) this.pendingCall.reject(new Error(data.error));
    else this.pendingCall.resolve(data.answer);
  }

  // Fetches one of Pyodide's files, and sends it to the worker. Unlike the worker, the page needs no CORS header
  // for a copy on its own site.
  async download(url, replyPort) {
    try {
      const isInPyodideFolder = new URL(url).href.startsWith(this.pyodideFolder);
      if (!isInPyodideFolder) throw new Error(`${url} is no file of Pyodide`);
      const response = await fetchOrThrow(url, { signal: this.abortController.signal });
      const content = await this.readWithProgress(response);
      replyPort.postMessage(content, [content]); // The list has the buffer moved, and not copied.
    } catch (error) {
      this.hasFailedDownload = true;
      // Pyodide waits for ever if one of its own files is missing, so the call ends here.
      this.pendingCall.reject(error);
    }
  }

  // Returns a promise of a response's body as an ArrayBuffer, and calls `onProgress` as its bytes arrive.
  readWithProgress(response) {
    const byteCounter = new TransformStream({
      transform: (chunk, controller) => {
        this.downloadedBytes += chunk.length;
        if (!this.isTerminated) this.onProgress(this.downloadedBytes);
        controller.enqueue(chunk);
      },
    });
    const countedBody = response.body.pipeThrough(byteCounter);
    return new Response(countedBody).arrayBuffer();
  }
}

// The Web Worker in which Python runs. It starts from a data: URL, so its origin is opaque, and it cannot reach
// the storage that all of one owner's sites share on GitHub Pages.
import { fetched } from "../fetched.js";

const SOURCE = new URL("worker.js", import.meta.url);

export class Stopped extends Error {}

export class PythonWorker {
  hasBeenCalled = false;
  hasFailedDownload = false;
  downloadedBytes = 0;
  ending = new AbortController();

  // `onProgress` gets the number of bytes that have arrived from Pyodide's `folder`.
  constructor(folder, onProgress) {
    this.folder = folder;
    this.onProgress = onProgress;
  }

  // Calls one of the functions of worker.js, and returns its answer, which nobody should trust.
  async call(name, argument) {
    this.worker ??= await this.newWorker();
    this.hasBeenCalled = true;
    return new Promise((resolve, reject) => {
      this.pending = { resolve, reject };
      if (this.ending.signal.aborted) this.terminate();
      else this.worker.postMessage({ name, argument, folder: this.folder });
    });
  }

  terminate() {
    this.ending.abort();
    this.worker?.terminate();
    this.pending?.reject(new Stopped());
  }

  async newWorker() {
    const source = await (await fetched(SOURCE)).text();
    const worker = new Worker(`data:text/javascript,${encodeURIComponent(source)}`, { type: "module" });
    worker.onerror = (event) => this.pending?.reject(new Error(event.message));
    worker.onmessage = ({ data, ports }) => {
      if (data.download) this.download(data.download, ports[0]);
      else if (data.error) this.pending.reject(new Error(data.error));
      else this.pending.resolve(data.answer);
    };
    return worker;
  }

  // Fetches one of Pyodide's files for the worker. The page can count the bytes, and needs no CORS header for
  // a copy on its own site.
  async download(url, port) {
    try {
      if (!new URL(url).href.startsWith(this.folder)) throw new Error(`${url} is no file of Pyodide`);
      const response = await fetched(url, { signal: this.ending.signal });
      const counter = new TransformStream({
        transform: (chunk, controller) => {
          this.downloadedBytes += chunk.length;
          if (!this.ending.signal.aborted) this.onProgress(this.downloadedBytes);
          controller.enqueue(chunk);
        },
      });
      const content = await new Response(response.body.pipeThrough(counter)).arrayBuffer();
      port.postMessage(content, [content]);
    } catch (error) {
      this.hasFailedDownload = true;
      // Pyodide waits for ever if one of its own files is missing, so the call ends here.
      this.pending.reject(error);
    }
  }
}

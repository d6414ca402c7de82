// Saves the reader's version of a demo: a notebook for a notebook, and otherwise a script.

// A line such as `from __future__ import annotations`.
const FUTURE_IMPORT = /^from __future__ import .*\n?/gm;
const NOTEBOOK_INDENT = 1; // Jupyter indents a notebook's JSON by this many spaces.

// Has the browser save a demo with the reader's code. `blockCodes` has the code of each block.
export async function downloadVersion(demoName, manifest, blockCodes) {
  const isNotebook = Boolean(manifest.download.notebook);
  if (isNotebook) saveFile(`${demoName}.ipynb`, await notebookText(manifest, blockCodes));
  else saveFile(`${demoName}.py`, scriptText(manifest, blockCodes));
}

function saveFile(fileName, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = fileName;
  link.click();
}

// Returns a script with a `# %%` marker before the code of each block that has any.
function scriptText(manifest, blockCodes) {
  // The start has the pinned packages, the `__future__` imports, and the code that fetches the inputs.
  const sections = [manifest.download.scriptStart];
  for (const [index, code] of blockCodes.entries()) {
    if (!code.trim()) continue;
    const marker = `# %% ${manifest.blocks[index].title}`.trimEnd();
    const withoutFutureImports = code.replace(FUTURE_IMPORT, "");
    sections.push(`${marker}\n${withoutFutureImports}\n`);
  }
  return sections.join("\n");
}

// Returns the JSON of the published notebook with the reader's code, and without the author's outputs.
async function notebookText(manifest, blockCodes) {
  const response = await manifest.fetchFile(manifest.download.notebook);
  const notebook = await response.json();
  const codeCells = notebook.cells.filter((cell) => cell.cell_type === "code");
  for (const cell of codeCells) {
    cell.outputs = [];
    cell.execution_count = null;

    const blockIndex = cell.metadata.site_gen_block;
    if (blockIndex === undefined) continue; // The cell is none of the demo's blocks.
    const authorsCode = manifest.blocks[blockIndex].code;
    const readersCode = blockCodes[blockIndex];
    if (readersCode !== authorsCode)
      cell.source = replaceCode(cell.source.join(""), authorsCode, readersCode);
  }
  return JSON.stringify(notebook, null, NOTEBOOK_INDENT);
}

// Returns a cell's source with the reader's code for the author's. Any lines of ours around that code stay.
function replaceCode(cellSource, authorsCode, readersCode) {
  if (!cellSource.includes(authorsCode)) return readersCode;
  // In a replacement that is a string, and not a function, "$&" and the like would have a special meaning.
  return cellSource.replace(authorsCode, () => readersCode);
}

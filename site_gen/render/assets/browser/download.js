// Saves the reader's version of a demo: a notebook for a notebook, and otherwise a script.

const FUTURE_IMPORT = /^from __future__ import .*\n?/gm;

// `codes` has the code of each block.
export async function downloadVersion(name, manifest, codes) {
  const { notebook, scriptStart } = manifest.download;
  const content = notebook
    ? await asNotebook(manifest, codes)
    : asScript(scriptStart, manifest.blocks, codes);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = notebook ? `${name}.ipynb` : `${name}.py`;
  link.click();
}

// The start has the pinned packages, the imports from the future, and the code that fetches the inputs.
function asScript(start, blocks, codes) {
  const parts = [start];
  for (const [index, code] of codes.entries()) {
    const marker = `# %% ${blocks[index].title}`.trimEnd();
    if (code.trim()) parts.push(`${marker}\n${code.replace(FUTURE_IMPORT, "")}\n`);
  }
  return parts.join("\n");
}

// Returns the published notebook with the reader's code, and without the author's outputs.
async function asNotebook(manifest, codes) {
  const notebook = await (await manifest.load(manifest.download.notebook)).json();
  for (const cell of notebook.cells.filter((each) => each.cell_type === "code")) {
    cell.outputs = [];
    cell.execution_count = null;
    const index = cell.metadata.site_gen_block;
    if (index === undefined || codes[index] === manifest.blocks[index].code) continue;
    // The published cell may have lines of ours around the author's code.
    const published = cell.source.join("");
    const original = manifest.blocks[index].code;
    cell.source = published.includes(original)
      ? published.replace(original, () => codes[index])
      : codes[index];
  }
  return JSON.stringify(notebook, null, 1);
}

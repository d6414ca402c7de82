// The reader's edits of one page, which her browser keeps for as long as the author's script stays the same.

export class StoredEdits {
  constructor(digest) {
    this.key = `site-gen.edits ${location.pathname} ${digest}`;
  }

  // Returns the code of each edited block, keyed by the block's index.
  read() {
    try {
      return JSON.parse(localStorage.getItem(this.key)) ?? {};
    } catch {
      return {}; // A browser may refuse all storage.
    }
  }

  write(edits) {
    try {
      if (Object.keys(edits).length) localStorage.setItem(this.key, JSON.stringify(edits));
      else localStorage.removeItem(this.key);
    } catch (error) {
      console.warn("The edits cannot be kept.", error);
    }
  }
}

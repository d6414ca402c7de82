// The reader's edits of one page, which her browser keeps for as long as the author's script stays the same.

export class StoredEdits {
  // `digest` is a hash of the author's script.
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

  // Replaces the stored edits with the code of each edited block, keyed by the block's index.
  write(edits) {
    const hasEdits = Object.keys(edits).length > 0;
    try {
      if (hasEdits) localStorage.setItem(this.key, JSON.stringify(edits));
      else localStorage.removeItem(this.key);
    } catch (error) {
      console.warn("The edits cannot be kept.", error);
    }
  }
}

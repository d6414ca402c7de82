"""Merges what LaTeX changed into a file that people edit too, item by item."""

import json
import re
import textwrap
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from site_gen.git import GitError, run_git
from site_gen.latex.merge.writer import ImportWriter
from site_gen.problems import Place, Problem
from site_gen.read import files
from site_gen.read.folder import ASSET_LIMIT_MB
from site_gen.read.import_record import content_hash

ADVICE = "To take LaTeX's, delete yours. To keep or combine them, edit yours. Then import again."


@dataclass(frozen=True)
class Item:
    """A field of an entry, a macro, a BibTeX record or a symbol."""

    text: str
    value: str  # The content in a form that does not depend on layout.
    start: int = 0
    comments: str = ""  # The comments inside the text, which are kept when it is replaced.
    is_merged: bool = False  # Whether the text of an imported item has the edits of the file's item too.

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass
class SharedFile:
    """The text of a file, or of a part of one, that both imports and people edit."""

    writer: ImportWriter
    path: str
    name: str  # The name under which the import record lists the items.
    text: str
    first_line: int = 1

    @classmethod
    def read(cls, writer: ImportWriter, path: str, name: str = "") -> "SharedFile":
        """Return the file at `path`, with empty text if it does not exist."""
        file = writer.root / path
        text = files.read_text(writer.root, file, ASSET_LIMIT_MB) if file.exists() else ""
        return cls(writer, path, name or path, text.removesuffix("\n") + "\n" if text else "")

    def save(self, renamed_to: str = "") -> None:
        """Write the text with the file's existing line endings, and rename the file if asked."""
        file = self.writer.root / self.path
        line_end = "\r\n" if file.exists() and b"\r\n" in file.read_bytes() else "\n"
        if self.text or file.exists():
            self.writer.replace(self.path, self.text.replace("\n", line_end).encode(), renamed_to)

    def with_own_lines(self, key: str, own: Item | None, new: Item) -> Item:
        """Return an imported field of prose, with the file's own edits if those are in other lines."""
        bases, before = self.writer.record.bases, self.writer.items(self.name).get(key, "")
        bases[content_hash(new.value.encode())] = new.value
        if not own or not (base := bases.get(before)) or base in (own.value, new.value):
            return new
        try:
            merged = _merged_lines(*(str(json.loads(value)) for value in (own.value, base, new.value)))
        except GitError:  # The edits overlap, so the field is reported as a conflict.
            return new
        return replace(new, text=f"{key}: |\n{textwrap.indent(merged, '  ')}", is_merged=True)

    def merge(
        self,
        present: Mapping[str, Item],
        imported: Mapping[str, Item],
        removable: Container[str],
        required: Container[str] = (),
    ) -> None:
        """Merge the `imported` items into the text, which holds the `present` ones, and report conflicts.

        The import record is the base of this three-way merge. An item that has left the sources is deleted
        only if it is `removable`, and a missing `required` item is restored. A new item goes after its
        predecessor in LaTeX.
        """
        known = self.writer.items(self.name)
        gone = [key for key in known if key and key not in imported and key in removable]
        position = min((item.start for item in present.values()), default=len(self.text))
        edits = []
        for key in [*imported, *gone]:
            own, new = present.get(key), imported.get(key)
            if self._gives_way(key, own, new, key in required):
                start, end = (own.start, own.end) if own else (position, position)
                edits.append((start, end, (own.comments if own else "") + (new.text if new else "")))
            position = own.end if own else position
        edits.sort(key=lambda edit: edit[:2])
        for start, end, text in reversed(edits):
            self.text = self.text[:start] + text + self.text[end:]

    def _gives_way(self, key: str, own: Item | None, new: Item | None, is_required: bool) -> bool:
        """Return whether the imported item `new` replaces the file's item `own`.

        Also record the imported item's hash, or else a conflict if both sides have changed.
        """
        known, conflicts = self.writer.items(self.name), self.writer.record.conflicts
        here, there = (content_hash(item.value.encode()) if item else "" for item in (own, new))
        before, sides = known.get(key, ""), [content_hash(own.text.encode()) if own else "", there]
        # Whoever edits an item after its conflict was shown has decided that conflict.
        shown = conflicts.pop(f"{self.name}#{key}", sides)
        is_decided = shown[0] != sides[0] and (shown[1] == there or not own)
        gives_way = here == before or (not own and (is_required or is_decided))
        gives_way |= bool(new and new.is_merged and not is_decided)
        if not (gives_way or is_decided or there in (here, before)):
            conflicts[f"{self.name}#{key}"] = sides
            self.writer.unmerged.append(self._conflict(key, own, new))
        elif new:
            known[key] = there
        else:
            del known[key]
        return gives_way and here != there

    def _conflict(self, key: str, own: Item | None, new: Item | None) -> Problem:
        """Return the problem that shows both versions of a conflicting item."""
        here, there = (
            textwrap.indent(item.text.strip("\n") if item else "(nothing)", "  ") for item in (own, new)
        )
        line = self.first_line + self.text.count("\n", 0, own.start if own else 0)
        message = (
            f"'{key}' has changed both here and in LaTeX.\nHere:\n{here}\nFrom LaTeX:\n{there}\n{ADVICE}"
        )
        return Problem(Place(self.path, line), message)


def _merged_lines(own: str, base: str, new: str) -> str:
    """Return git's three-way merge of these texts, or raise `GitError` if they conflict."""
    with TemporaryDirectory(prefix="site-gen-") as folder:
        for name, text in {"own": own, "base": base, "new": new}.items():
            Path(folder, name).write_text(f"{text.rstrip()}\n", "utf-8")
        return run_git(Path(folder), "merge-file", "--stdout", "own", "base", "new").decode()


def yaml_items(text: str, lines: Sequence[int], values: Sequence[object]) -> list[Item]:
    """Return the items that start on these lines. An unindented comment between two belongs to neither."""
    line_starts = [0, *(newline.end() for newline in re.finditer("\n", text))]
    starts = [line_starts[line - 1] for line in lines]
    items = []
    for start, end, value in zip(starts, [*starts[1:], len(text)], values, strict=False):
        item_text = re.sub(r"(?<=\n)(?:(?:#.*|\.\.\.|[ \t]*)\n)+\Z", "", text[start:end])
        # A line break at the end of a string only tells how the string was quoted.
        content = re.sub(r'(\\\\)|\\n(?=")', r"\1", json.dumps(value))
        items.append(Item(item_text, content, start, _comments(item_text)))
    return items


def _comments(text: str) -> str:
    """Return the comments in some YAML, one per line."""
    if "#" not in text:
        return ""
    for token in reversed(list(yaml.scan(text, yaml.CSafeLoader))):
        if isinstance(token, yaml.ScalarToken):
            start, end = token.start_mark.index, token.end_mark.index
            header = text[start:end].partition("\n")[0] + "\n" if token.style in ("|", ">") else ""
            text = text[:start] + header + text[end:]
    return "".join(f"{comment}\n" for comment in re.findall("#.*", text))

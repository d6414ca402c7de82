"""Merges what LaTeX changed into a file that people edit too, item by item."""

import json
import re
import textwrap
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import yaml

from site_gen.git import GitError, run_git
from site_gen.latex.merge.writer import ImportWriter
from site_gen.problems import Place, Problem
from site_gen.read import files
from site_gen.read.folder import ASSET_LIMIT_MB
from site_gen.read.import_record import comparable, content_hash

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

    @property
    def hash(self) -> str:
        """The hash of the item's value, as the import record has it."""
        return content_hash(self.value.encode())


class Conflict(NamedTuple):
    """The hashes of an item's text in the file and of its value in LaTeX. An absent item has ""."""

    in_file: str
    in_latex: str

    def decides(self, reported: "Conflict") -> bool:
        """Return whether someone has answered a reported conflict, by deleting or editing the item.

        An edit is no answer if LaTeX has changed again since the report.
        """
        if self.in_file == reported.in_file:
            return False
        was_deleted = not self.in_file
        return was_deleted or self.in_latex == reported.in_latex


class _Edit(NamedTuple):
    """The text that replaces the span between two offsets."""

    start: int
    end: int
    text: str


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
        if text and not text.endswith("\n"):
            text += "\n"
        return cls(writer, path, name or path, text)

    def save(self, renamed_to: str = "") -> None:
        """Write the text with the file's existing line endings, and rename the file if asked."""
        file = self.writer.root / self.path
        line_end = "\r\n" if file.exists() and b"\r\n" in file.read_bytes() else "\n"
        if self.text or file.exists():
            self.writer.replace(self.path, self.text.replace("\n", line_end).encode(), renamed_to)

    def with_own_lines(self, key: str, in_file: Item | None, in_latex: Item) -> Item:
        """Return an imported field of prose, with the file's own edits if those are in other lines."""
        bases = self.writer.record.bases
        last_imported = self.writer.items(self.name).get(key, "")
        bases[in_latex.hash] = in_latex.value
        base = bases.get(last_imported)
        if not in_file or not base:
            return in_latex
        if base in (in_file.value, in_latex.value):  # At most one side has changed.
            return in_latex
        texts = [str(json.loads(value)) for value in (in_file.value, base, in_latex.value)]
        try:
            merged = _merged_lines(*texts)
        except GitError:  # The edits overlap, so the field is reported as a conflict.
            return in_latex
        return replace(in_latex, text=f"{key}: |\n{textwrap.indent(merged, '  ')}", is_merged=True)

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
        recorded = [key for key in self.writer.items(self.name) if key]  # The empty key is the whole file.
        gone = [key for key in recorded if key not in imported and key in removable]
        insert_at = min((item.start for item in present.values()), default=len(self.text))
        edits = []
        for key in [*imported, *gone]:
            in_file, in_latex = present.get(key), imported.get(key)
            if self._takes_latex(key, in_file, in_latex, key in required):
                new_text = in_latex.text if in_latex else ""
                if in_file:
                    edits.append(_Edit(in_file.start, in_file.end, in_file.comments + new_text))
                else:
                    edits.append(_Edit(insert_at, insert_at, new_text))
            if in_file:
                insert_at = in_file.end
        edits.sort(key=lambda edit: (edit.start, edit.end))
        for start, end, text in reversed(edits):  # An edit then moves no offset that is still needed.
            self.text = self.text[:start] + text + self.text[end:]

    def _takes_latex(self, key: str, in_file: Item | None, in_latex: Item | None, is_required: bool) -> bool:
        """Return whether LaTeX's version of an item replaces the file's. None stands for an absent item.

        Also record the hash of LaTeX's version, or else a conflict if both sides have changed.
        """
        hashes = self.writer.items(self.name)
        last_imported = hashes.get(key, "")
        file_hash = in_file.hash if in_file else ""
        latex_hash = in_latex.hash if in_latex else ""
        text_hash = content_hash(in_file.text.encode()) if in_file else ""
        conflict = Conflict(in_file=text_hash, in_latex=latex_hash)
        conflicts = self.writer.record.conflicts
        conflict_name = f"{self.name}#{key}"
        reported = conflicts.pop(conflict_name, None)
        is_decided = reported is not None and conflict.decides(Conflict(*reported))

        if file_hash == last_imported:  # Nobody has edited the item.
            takes_latex = True
        elif not in_file:  # Deleting an item after a conflict asks for LaTeX's version.
            takes_latex = is_required or is_decided
        else:  # A merged version has the file's edits too.
            takes_latex = in_latex is not None and in_latex.is_merged and not is_decided

        latex_has_news = latex_hash not in (file_hash, last_imported)
        if latex_has_news and not takes_latex and not is_decided:
            conflicts[conflict_name] = list(conflict)
            self.writer.unmerged.append(self._conflict(key, in_file, in_latex))
        elif in_latex:
            hashes[key] = latex_hash
        else:
            del hashes[key]
        return takes_latex and file_hash != latex_hash

    def _conflict(self, key: str, in_file: Item | None, in_latex: Item | None) -> Problem:
        """Return the problem that shows both versions of a conflicting item."""

        def quoted(item: Item | None) -> str:
            return textwrap.indent(item.text.strip("\n") if item else "(nothing)", "  ")

        start = in_file.start if in_file else 0
        line = self.first_line + self.text.count("\n", 0, start)
        versions = f"Here:\n{quoted(in_file)}\nFrom LaTeX:\n{quoted(in_latex)}"
        return Problem(
            Place(self.path, line), f"'{key}' has changed both here and in LaTeX.\n{versions}\n{ADVICE}"
        )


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
    ends = [*starts[1:], len(text)]
    for start, end, value in zip(starts, ends, values, strict=False):
        # The item ends before any blank lines, unindented comments and end-of-document marks after it.
        item_text = re.sub(r"(?<=\n)(?:(?:#.*|\.\.\.|[ \t]*)\n)+\Z", "", text[start:end])
        items.append(Item(item_text, comparable(value), start, _comments(item_text)))
    return items


def _comments(text: str) -> str:
    """Return the comments in some YAML, one per line."""
    if "#" not in text:
        return ""
    # A # inside a scalar starts no comment, so the scalars are cut out first.
    for token in reversed(list(yaml.scan(text, yaml.CSafeLoader))):
        if not isinstance(token, yaml.ScalarToken):
            continue
        start, end = token.start_mark.index, token.end_mark.index
        kept = ""
        if token.style in ("|", ">"):  # The first line of a block can have a comment.
            kept = text[start:end].partition("\n")[0] + "\n"
        text = text[:start] + kept + text[end:]
    return "".join(f"{comment}\n" for comment in re.findall("#.*", text))

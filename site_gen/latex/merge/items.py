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
from site_gen.latex.merge.writer import WHOLE_FILE_ITEM, ImportWriter
from site_gen.problems import Place, Problem
from site_gen.read import files
from site_gen.read.folder import ASSET_LIMIT_MB
from site_gen.read.import_record import canonical_json, content_hash

# This matches the blank lines, unindented comments and end-of-document marks at the end of some YAML, such as
# all after the first line of "a: 1\n\n# A comment\n...\n".
TRAILING_LINES_WITHOUT_DATA = re.compile(r"(?<=\n)(?:(?:#.*|\.\.\.|[ \t]*)\n)+\Z")
YAML_COMMENT = re.compile("#.*")  # This matches "# A comment", up to the end of its line.
CONFLICT_ADVICE = "To take LaTeX's, delete yours. To keep or combine them, edit yours. Then import again."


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
        """The offset after the item's text, in the file or the part of one that holds it."""
        return self.start + len(self.text)

    @property
    def hash(self) -> str:
        """The hash of the item's value, as the import record has it."""
        return content_hash(self.value.encode())


class Conflict(NamedTuple):
    """The hashes of an item's text in the file and of its value in LaTeX. An absent item has ""."""

    in_file: str
    in_latex: str

    @classmethod
    def between(cls, in_file: Item | None, in_latex: Item | None) -> "Conflict":
        """Return the conflict between two versions of an item, of which None is an absent one."""
        file_text_hash = content_hash(in_file.text.encode()) if in_file else ""
        latex_value_hash = in_latex.hash if in_latex else ""
        return cls(in_file=file_text_hash, in_latex=latex_value_hash)

    def is_answer_to(self, reported_conflict: "Conflict") -> bool:
        """Return whether someone has answered a conflict since its report, by deleting or editing the item.

        An edit is no answer if LaTeX has changed again since the report.
        """
        if self.in_file == reported_conflict.in_file:
            return False
        was_deleted = not self.in_file
        is_latex_unchanged = self.in_latex == reported_conflict.in_latex
        return was_deleted or is_latex_unchanged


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
    record_name: str  # The name under which the import record lists the items.
    text: str
    first_line: int = 1  # The line of the file on which the text starts.

    @classmethod
    def read(cls, writer: ImportWriter, path: str, record_name: str = "") -> "SharedFile":
        """Return the file at `path`, with empty text if it does not exist.

        `record_name` is the file's name in the import record, if that differs from its path.
        """
        file = writer.root / path
        text = ""
        if file.exists():
            text = files.read_text(writer.root, file, ASSET_LIMIT_MB)
        if text and not text.endswith("\n"):
            text += "\n"
        return cls(writer, path, record_name or path, text)

    def save(self, renamed_to: str = "") -> None:
        """Write the text with the file's existing line endings, and rename the file if asked.

        No new file is created for an empty text.
        """
        file = self.writer.root / self.path
        if not self.text and not file.exists():
            return
        text = self.text
        has_windows_line_ends = file.exists() and b"\r\n" in file.read_bytes()
        if has_windows_line_ends:
            text = text.replace("\n", "\r\n")
        self.writer.overwrite(self.path, text.encode(), renamed_to)

    def merge_field_by_lines(self, key: str, in_file: Item | None, in_latex: Item) -> Item:
        """Return LaTeX's version of the prose field `key`, with the file's edits if those are in other lines.

        `in_file` is None if the file lacks the field. LaTeX's version is also recorded as the base of the
        next three-way merge.
        """
        bases_by_hash = self.writer.record.bases
        last_imported_hash = self.writer.item_hashes(self.record_name).get(key, "")
        bases_by_hash[in_latex.hash] = in_latex.value
        base = bases_by_hash.get(last_imported_hash)
        if not in_file or not base:
            return in_latex
        have_both_changed = in_file.value != base and in_latex.value != base
        if not have_both_changed:
            return in_latex

        # The value of a YAML item is JSON.
        file_text = str(json.loads(in_file.value))
        base_text = str(json.loads(base))
        latex_text = str(json.loads(in_latex.value))
        try:
            merged_text = _merge_lines(file_text, base_text, latex_text)
        except GitError:  # The edits overlap, so the field is reported as a conflict.
            return in_latex
        indented_text = textwrap.indent(merged_text, "  ")
        return replace(in_latex, text=f"{key}: |\n{indented_text}", is_merged=True)

    def merge(
        self,
        file_items: Mapping[str, Item],
        latex_items: Mapping[str, Item],
        removable_keys: Container[str],
        required_keys: Container[str] = (),
    ) -> None:
        """Merge the `latex_items` into the text, which holds the `file_items`, and report conflicts.

        The import record is the base of this three-way merge. An item that has left the sources is deleted
        only if it is among the `removable_keys`, and a missing item of the `required_keys` is restored. A new
        item goes after its predecessor in LaTeX.
        """
        recorded_keys = [key for key in self.writer.item_hashes(self.record_name) if key != WHOLE_FILE_ITEM]
        keys_to_remove = [key for key in recorded_keys if key not in latex_items and key in removable_keys]

        # A new item that has no predecessor goes before the file's first item.
        insert_at = min((item.start for item in file_items.values()), default=len(self.text))
        edits = []
        for key in [*latex_items, *keys_to_remove]:
            in_file = file_items.get(key)
            in_latex = latex_items.get(key)
            needs_latex_version = self._reconcile(key, in_file, in_latex, is_required=key in required_keys)
            if needs_latex_version:
                new_text = in_latex.text if in_latex else ""
                if in_file:
                    edits.append(_Edit(in_file.start, in_file.end, in_file.comments + new_text))
                else:
                    edits.append(_Edit(insert_at, insert_at, new_text))
            if in_file:
                insert_at = in_file.end
        self._apply_edits(edits)

    def _apply_edits(self, edits: list[_Edit]) -> None:
        """Apply edits whose offsets all refer to the text as it is now."""
        edits_in_text_order = sorted(edits, key=lambda edit: (edit.start, edit.end))
        # Going backwards, an edit moves no offset that is still needed.
        for edit in reversed(edits_in_text_order):
            self.text = self.text[: edit.start] + edit.text + self.text[edit.end :]

    def _reconcile(self, key: str, in_file: Item | None, in_latex: Item | None, is_required: bool) -> bool:
        """Update the import record for one item, and return whether LaTeX's version must replace the file's.

        The record gets the hash of LaTeX's version, or else a conflict if both sides have changed. None
        stands for an absent item, and `is_required` restores an item that someone has deleted from the file.
        """
        recorded_hashes = self.writer.item_hashes(self.record_name)
        last_imported_hash = recorded_hashes.get(key, "")
        file_hash = in_file.hash if in_file else ""
        latex_hash = in_latex.hash if in_latex else ""

        conflict = Conflict.between(in_file, in_latex)
        conflict_name = f"{self.record_name}#{key}"
        reported_hashes = self.writer.record.conflicts.pop(conflict_name, None)
        is_conflict_answered = False
        if reported_hashes is not None:
            is_conflict_answered = conflict.is_answer_to(Conflict(*reported_hashes))

        if file_hash == last_imported_hash:  # Nobody has edited the item.
            latex_wins = True
        elif not in_file:  # Deleting an item after a conflict asks for LaTeX's version.
            latex_wins = is_required or is_conflict_answered
        else:
            includes_file_edits = in_latex is not None and in_latex.is_merged
            latex_wins = includes_file_edits and not is_conflict_answered

        is_latex_version_new = latex_hash not in (file_hash, last_imported_hash)
        if is_latex_version_new and not latex_wins and not is_conflict_answered:
            self.writer.record.conflicts[conflict_name] = list(conflict)
            self.writer.merge_problems.append(self._conflict_problem(key, in_file, in_latex))
        elif in_latex:
            recorded_hashes[key] = latex_hash
        else:
            del recorded_hashes[key]
        return latex_wins and file_hash != latex_hash

    def _conflict_problem(self, key: str, in_file: Item | None, in_latex: Item | None) -> Problem:
        """Return the problem that shows both versions of a conflicting item. None is an absent version."""
        start = in_file.start if in_file else 0
        line = self.first_line + self.text.count("\n", 0, start)
        versions = f"Here:\n{_indented_text(in_file)}\nFrom LaTeX:\n{_indented_text(in_latex)}"
        message = f"'{key}' has changed both here and in LaTeX.\n{versions}\n{CONFLICT_ADVICE}"
        return Problem(Place(self.path, line), message)


def _indented_text(item: Item | None) -> str:
    """Return an item's text, indented for a message, or "(nothing)" for an absent item."""
    text = item.text.strip("\n") if item else "(nothing)"
    return textwrap.indent(text, "  ")


def _merge_lines(file_text: str, base_text: str, latex_text: str) -> str:
    """Return git's three-way merge of two texts that stem from `base_text`. A conflict raises `GitError`."""
    texts_by_file_name = {"own": file_text, "base": base_text, "new": latex_text}
    with TemporaryDirectory(prefix="site-gen-") as folder:
        for name, text in texts_by_file_name.items():
            Path(folder, name).write_text(f"{text.rstrip()}\n", "utf-8")
        return run_git(Path(folder), "merge-file", "--stdout", "own", "base", "new").decode()


def yaml_items(text: str, first_lines: Sequence[int], values: Sequence[object]) -> list[Item]:
    """Return the items of some YAML, given the number of the first line and the parsed value of each.

    Blank lines and unindented comments between two items belong to neither.
    """
    line_offsets = [0] + [newline.end() for newline in re.finditer("\n", text)]
    starts = [line_offsets[line - 1] for line in first_lines]
    ends = [*starts[1:], len(text)]

    items = []
    for start, end, value in zip(starts, ends, values, strict=False):
        item_text = TRAILING_LINES_WITHOUT_DATA.sub("", text[start:end])
        items.append(Item(item_text, canonical_json(value), start, _comments_in(item_text)))
    return items


def _comments_in(yaml_text: str) -> str:
    """Return the comments in some YAML, one per line."""
    if "#" not in yaml_text:
        return ""
    # A # inside a scalar starts no comment.
    comments = YAML_COMMENT.findall(_without_scalars(yaml_text))
    return "".join(f"{comment}\n" for comment in comments)


def _without_scalars(yaml_text: str) -> str:
    """Return some YAML with its keys and values cut out. `a: "#1"  # note` gives `:   # note`."""
    tokens = yaml.scan(yaml_text, yaml.CSafeLoader)
    scalars = [token for token in tokens if isinstance(token, yaml.ScalarToken)]
    # Going backwards, a cut moves no offset that is still needed.
    for scalar in reversed(scalars):
        start, end = scalar.start_mark.index, scalar.end_mark.index
        replacement = ""
        is_block = scalar.style in ("|", ">")
        if is_block:  # The line that opens a block can have a comment, so it stays.
            opening_line, _, _ = yaml_text[start:end].partition("\n")
            replacement = opening_line + "\n"
        yaml_text = yaml_text[:start] + replacement + yaml_text[end:]
    return yaml_text

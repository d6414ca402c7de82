"""Merges what LaTeX changed into a file that people edit too, item by item."""

import json
import re
import textwrap
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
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
    includes_file_edits: bool = False  # Whether the file's edits were merged into this imported item.

    @property
    def end(self) -> int:
        """The offset after the item's text, in the file or the part of one that holds it."""
        return self.start + len(self.text)

    @property
    def hash(self) -> str:
        """The hash of the item's value, as the import record has it."""
        return content_hash(self.value.encode())


class SideHashes(NamedTuple):
    """The hashes of an item's text in the file and of its value in LaTeX. An absent item has ""."""

    file_text_hash: str
    latex_value_hash: str

    @classmethod
    def of(cls, in_file: Item | None, in_latex: Item | None) -> "SideHashes":
        """Return the hashes of two versions of an item, of which None is an absent one."""
        # People settle a conflict by editing the file's item. Its whole text is hashed, so that even a new
        # comment or layout counts as such an edit.
        file_text_hash = content_hash(in_file.text.encode()) if in_file else ""
        latex_value_hash = in_latex.hash if in_latex else ""
        return cls(file_text_hash, latex_value_hash)


def _is_conflict_answered(
    reported_hashes: Sequence[str] | None, in_file: Item | None, in_latex: Item | None
) -> bool:
    """Return whether someone has answered a conflict since its report, by deleting or editing the item.

    `reported_hashes` are the item's `SideHashes` at that time, or None if no conflict was reported. An edit
    is no answer if LaTeX has changed again since the report.
    """
    if reported_hashes is None:
        return False
    when_reported = SideHashes(*reported_hashes)
    now = SideHashes.of(in_file, in_latex)
    if now.file_text_hash == when_reported.file_text_hash:
        return False
    was_deleted = not now.file_text_hash
    is_latex_unchanged = now.latex_value_hash == when_reported.latex_value_hash
    return was_deleted or is_latex_unchanged


class _VersionHashes(NamedTuple):
    """The hashes of the three versions of an item that a merge compares. An absent version has ""."""

    last_imported: str
    in_file: str
    in_latex: str

    def is_file_edited(self) -> bool:
        """Return whether someone has changed the file's version since the last import."""
        return self.in_file != self.last_imported

    def are_in_conflict(self) -> bool:
        """Return whether both the file and LaTeX have changed the item, and in different ways."""
        return self.is_file_edited() and self.in_latex not in (self.last_imported, self.in_file)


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

    def item_name(self, key: str) -> str:
        """Return the name of one of the file's items in the import record, such as "entries/macros.tex#R"."""
        return f"{self.record_name}#{key}"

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

    def record_base_for_next_import(self, in_latex: Item) -> None:
        """Store the value of a prose field in the record, as the base of the next import's three-way merge.

        Bases are stored by hash, so the one that the running import needs is not replaced.
        """
        self.writer.record.bases[in_latex.hash] = in_latex.value

    def with_file_edits(self, key: str, in_file: Item | None, in_latex: Item) -> Item:
        """Return LaTeX's version of the prose field `key`, with the file's edits worked into its text.

        That is done only if the file and LaTeX have both changed the field, in different lines. Otherwise
        `in_latex` is returned as it is. `in_file` is None if the file lacks the field.
        """
        base = self._last_imported_value(key)
        if not in_file or not base:  # A three-way merge needs all three versions.
            return in_latex
        have_both_changed = in_file.value != base and in_latex.value != base
        if not have_both_changed:
            return in_latex

        try:
            merged_text = _merge_prose_values(in_file.value, base, in_latex.value)
        except GitError:  # The edits overlap, which `merge` will report as a conflict.
            return in_latex
        indented_text = textwrap.indent(merged_text, "  ")
        return replace(in_latex, text=f"{key}: |\n{indented_text}", includes_file_edits=True)

    def _last_imported_value(self, key: str) -> str | None:
        """Return the value that a prose field had in LaTeX at the last import, or None if that is unknown."""
        last_imported_hash = self.writer.item_hashes(self.record_name).get(key)
        if last_imported_hash is None:
            return None
        # The record keeps the imported value of each prose field, as the base of a three-way merge.
        return self.writer.record.bases.get(last_imported_hash)

    def merge(
        self,
        file_items: Mapping[str, Item],
        latex_items: Mapping[str, Item],
        removable_keys: Container[str],
        required_keys: Container[str] = (),
    ) -> None:
        """Merge the `latex_items` into the text, which holds the `file_items`, and report conflicts.

        The import record is the base of this three-way merge. An item that has left the sources is deleted
        only if it is among the `removable_keys`, and a missing item of the `required_keys` is restored.
        """
        recorded_keys = [key for key in self.writer.item_hashes(self.record_name) if key != WHOLE_FILE_ITEM]
        keys_to_remove = [key for key in recorded_keys if key not in latex_items and key in removable_keys]
        keys = [*latex_items, *keys_to_remove]

        new_text_by_key = {}
        for key in keys:
            in_file = file_items.get(key)
            in_latex = latex_items.get(key)
            needs_latex_version = self._reconcile(key, in_file, in_latex, is_required=key in required_keys)
            if needs_latex_version:
                new_text_by_key[key] = in_latex.text if in_latex else ""
        edits = self._edits_for(new_text_by_key, file_items, key_order=keys)
        self._apply_edits(edits)

    def record_without_merging(self, latex_items: Mapping[str, Item]) -> None:
        """Record the `latex_items` in place of the items of the last import, and forget any conflicts."""
        recorded_keys = self.writer.item_hashes(self.record_name).keys()
        keys_gone_from_latex = [key for key in recorded_keys if key not in latex_items]
        for key in [*latex_items, *keys_gone_from_latex]:
            self.writer.record.conflicts.pop(self.item_name(key), None)
            self.record_latex_version(key, latex_items.get(key))

    def _edits_for(
        self, new_text_by_key: Mapping[str, str], file_items: Mapping[str, Item], key_order: Sequence[str]
    ) -> list[_Edit]:
        """Return the edits that give some items a new text. An item that the file has keeps its comments.

        A new item goes after its predecessor in `key_order`, or else before the file's first item.
        """
        insert_at = min((item.start for item in file_items.values()), default=len(self.text))
        edits = []
        for key in key_order:
            in_file = file_items.get(key)
            if key in new_text_by_key:
                new_text = new_text_by_key[key]
                if in_file:
                    edits.append(_Edit(in_file.start, in_file.end, in_file.comments + new_text))
                else:
                    edits.append(_Edit(insert_at, insert_at, new_text))
            if in_file:
                insert_at = in_file.end  # This item is the predecessor of any new items that come next.
        return edits

    def _apply_edits(self, edits: list[_Edit]) -> None:
        """Apply edits whose offsets all refer to the text as it is now."""
        edits_in_text_order = sorted(edits, key=lambda edit: (edit.start, edit.end))
        # Going backwards, an edit moves no offset that is still needed.
        for edit in reversed(edits_in_text_order):
            self.text = self.text[: edit.start] + edit.text + self.text[edit.end :]

    def _reconcile(self, key: str, in_file: Item | None, in_latex: Item | None, is_required: bool) -> bool:
        """Update the import record for one item, and return whether LaTeX's version must replace the file's.

        A conflict is reported if both sides have changed, in different ways. A version is None if that side
        lacks the item. `is_required` says that the file must have the item.
        """
        hashes = self._version_hashes(key, in_file, in_latex)
        earlier_conflict = self.writer.record.conflicts.pop(self.item_name(key), None)
        is_answered = _is_conflict_answered(earlier_conflict, in_file, in_latex)

        if not hashes.is_file_edited() or _latex_overrides_edit(in_file, in_latex, is_required, is_answered):
            self.record_latex_version(key, in_latex)
            return hashes.in_file != hashes.in_latex

        if hashes.are_in_conflict() and not is_answered:
            self._report_conflict(key, in_file, in_latex)
            return False

        # The file keeps its edit. LaTeX's version is still recorded, so that its next change is noticed.
        self.record_latex_version(key, in_latex)
        return False

    def _version_hashes(self, key: str, in_file: Item | None, in_latex: Item | None) -> _VersionHashes:
        """Return the hashes of an item at the last import, in the file and in LaTeX."""
        return _VersionHashes(
            last_imported=self.writer.item_hashes(self.record_name).get(key, ""),
            in_file=in_file.hash if in_file else "",
            in_latex=in_latex.hash if in_latex else "",
        )

    def record_latex_version(self, key: str, in_latex: Item | None) -> None:
        """Record the hash of LaTeX's version of an item, or forget the item if LaTeX has none."""
        recorded_hashes = self.writer.item_hashes(self.record_name)
        if in_latex:
            recorded_hashes[key] = in_latex.hash
        else:
            del recorded_hashes[key]

    def _report_conflict(self, key: str, in_file: Item | None, in_latex: Item | None) -> None:
        """Tell the user of a conflict, and record it, so that the next import can recognize an answer."""
        self.writer.record.conflicts[self.item_name(key)] = list(SideHashes.of(in_file, in_latex))
        self.writer.merge_problems.append(self._conflict_problem(key, in_file, in_latex))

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


def _latex_overrides_edit(
    in_file: Item | None, in_latex: Item | None, is_required: bool, is_conflict_answered: bool
) -> bool:
    """Return whether an item gets LaTeX's version although someone has edited or deleted it in the file."""
    was_deleted = in_file is None
    if is_conflict_answered:
        # People answer by deleting the item if they want LaTeX's version, and by editing it to keep theirs.
        return was_deleted
    if was_deleted:
        return is_required  # An item that the file must have is restored.
    # No edit is lost if `with_file_edits` has worked it into LaTeX's version.
    return in_latex is not None and in_latex.includes_file_edits


def _merge_prose_values(file_json: str, base_json: str, latex_json: str) -> str:
    """Return the three-way merge of a prose field's values, which an `Item` holds as JSON."""
    file_text = str(json.loads(file_json))
    base_text = str(json.loads(base_json))
    latex_text = str(json.loads(latex_json))
    return _merge_lines(file_text, base_text, latex_text)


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
    spans = pairwise([*starts, len(text)])

    items = []
    for (start, end), value in zip(spans, values, strict=True):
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

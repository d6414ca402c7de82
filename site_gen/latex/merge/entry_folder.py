"""The files of entries, which are merged, renamed and withdrawn as the sources change."""

import json
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from site_gen import layout, migrations
from site_gen.latex.convert.entries import ImportedEntry
from site_gen.latex.merge.entry_file import entry_yaml, field, fields_of
from site_gen.latex.merge.items import Item, SharedFile
from site_gen.latex.merge.writer import ImportWriter
from site_gen.problems import Place, Problem, Problems
from site_gen.read.files import nfc, stem
from site_gen.read.folder import Folder
from site_gen.read.import_record import content_hash, file_hash
from site_gen.read.parse_cache import ParseCache
from site_gen.scaffold.create import sample_files

REQUIRED = ("name", "description")
PROSE = ("abstract", "description")  # These fields are merged by lines.
# The hashes of the sample files that `init` writes, in this release and in earlier ones.
SAMPLE = {
    path: {content_hash(content), migrations.SAMPLE_HASHES[path]} for path, content in sample_files().items()
}
DRAFT = "draft: true\n"
# The record has this item for a translation that an import made a draft because it had no original.
NO_ORIGINAL = "draft without an original"
CONVERTED = "all fields"  # This item of the record saves writing YAML for an entry that is unchanged.

Fields = dict[str, Item]


class EntryFolder:
    """The entry files of one language, which an import creates, merges, renames and deletes."""

    def __init__(self, writer: ImportWriter, demos_dir: str, as_drafts: bool) -> None:
        self._demos_dir = writer.root / demos_dir
        self.writer, self.as_drafts = writer, as_drafts
        self.problems: list[Problem] = []
        # An entry is found by its key, also after it was moved to a subfolder.
        paths = Folder(writer.root, writer.folder, ParseCache()).entry_files()
        self._paths = {stem(path).casefold(): path for path in paths}

    def name(self, key: str) -> str:
        """Return the name of an entry's file in the import record.

        The suffix is .yml where the name would otherwise be that of a translation's symbols.yaml.
        """
        name = f"{self.writer.folder}/{key}.yaml"
        return name.replace(".yaml", ".yml") if name == layout.symbols_of(self.writer.folder) else name

    def keys_among(self, names: Iterable[str]) -> set[str]:
        """Return the keys of those names in the import record that stand for entry files."""
        return {stem(name) for name in names if name == self.name(stem(name))}

    def path(self, key: str) -> str:
        """Return the path of an entry's existing file, or else the path for a new one."""
        return self._paths.get(key.casefold(), self.name(key))

    def update(self, entries: Sequence[ImportedEntry]) -> None:
        """Write the entries, after renaming or retiring those that have left the sources."""
        writer = self.writer
        names = {self.name(entry.key) for entry in entries}
        unclaimed_names = writer.record.imported_hashes.keys() - names - writer.owned_by_others()
        # An earlier import wrote these entries, and no import has them any more.
        unclaimed_keys = self.keys_among(unclaimed_names)
        # Only those whose files still exist need work. A file's name may differ from its key in case.
        gone = sorted(key for key in unclaimed_keys if key.casefold() in self._paths)
        new: dict[str, Fields] = {}  # One of these entries may be a vanished one under another key.
        if gone:
            staying = self._paths.keys() - map(str.casefold, gone)
            for entry in entries:
                if entry.key.casefold() not in staying:
                    new[entry.key] = fields_of("", entry_yaml(entry))
        for key in gone:
            try:
                self._retire(key, new)
            except Problems as failure:
                writer.unmerged += failure.problems
                writer.owns.add(self.name(key))
        for entry in entries:
            self.write(entry)

    def draft_those_without_original(self, originals: Container[str], adds_drafts: bool) -> None:
        """Make imported translations without an original drafts, if `adds_drafts` is true.

        The `draft` line is removed when the original appears, unless a person wrote it.
        """
        writer = self.writer
        hashes = writer.record.imported_hashes
        # A translation that has left its sources is no import's any more, and stays as it is.
        imported = [name for name in writer.owns | writer.owned_by_others() if hashes.get(name)]
        for key in sorted(self.keys_among(imported)):
            if not (writer.root / self.path(key)).is_file():
                continue
            has_original = key in originals
            was_drafted = NO_ORIGINAL in hashes[self.name(key)]
            try:
                if has_original and was_drafted:
                    self._undraft(key)
                elif adds_drafts and not has_original and not was_drafted:
                    self._draft(key)
            except Problems as failure:
                writer.unmerged += failure.problems

    def _draft(self, key: str) -> None:
        """Make a translation without an original a draft, unless it has a `draft` line."""
        file = SharedFile.read(self.writer, self.path(key), self.name(key))
        if "draft" not in fields_of(file.path, file.text):
            self.writer.note(file.name, b"", NO_ORIGINAL)
            _set_field(file, "draft", DRAFT)
            self.writer.notes.append(f"Made {file.path} a draft, since it has no original.")
        file.save()

    def _undraft(self, key: str) -> None:
        """Remove the `draft` line that `_draft` has added, unless someone has changed it."""
        file = SharedFile.read(self.writer, self.path(key), self.name(key))
        is_draft = _is_draft(fields_of(file.path, file.text))
        del self.writer.items(file.name)[NO_ORIGINAL]
        if is_draft:
            _set_field(file, "draft", "")
        file.save()

    def write(self, entry: ImportedEntry) -> None:
        """Create an entry's file, or merge the entry into it field by field."""
        writer = self.writer
        path, name = self.path(entry.key), self.name(entry.key)
        writer.owns.add(name)
        converted = repr(entry).encode()
        # The journal of an interrupted import does not restore the bases for merging by lines.
        has_base = writer.items(name).get("description") in writer.record.bases
        is_same_conversion = has_base and writer.has(name, converted, CONVERTED)
        if is_same_conversion and writer.is_untouched(path, name):
            return
        text = entry_yaml(entry)
        if path in SAMPLE:
            self._drop_sample()
            if not (writer.root / path).exists():
                path = name  # The key may differ from the sample's in letter case, as Mean does.
                self._paths[entry.key.casefold()] = path
        imported = fields_of(path, text)
        try:
            file = self._file_to_merge_into(path, name, text)
            present = fields_of(path, file.text)
        except Problems as failure:
            writer.unmerged += failure.problems
            return

        hashes = writer.items(name)
        is_same_entry = all(key in present and present[key].value == imported[key].value for key in REQUIRED)
        was_imported = bool(hashes)
        if not was_imported and not is_same_entry:
            message = f"this entry is left out, since someone wrote {path}; delete one of the two"
            self.problems.append(Problem(entry.term.source.place, message))
            return
        if writer.knows_no_fields(name):
            # No field has this hash, so each counts as edited. A key with # is a comment.
            hashes |= {key: "unknown" for key in imported if not key.startswith("#")}
        for key in imported.keys() & PROSE:
            imported[key] = file.with_own_lines(key, present.get(key), imported[key])
        removable = hashes.keys() - {NO_ORIGINAL, CONVERTED}
        file.merge(present, imported, removable, required=REQUIRED)
        writer.note(name, text.encode())
        # A file that differs from the imported text has to be merged again by the next import.
        writer.note(name, converted if file.text == text else b"", CONVERTED)
        file.save()

    def _file_to_merge_into(self, path: str, name: str, imported_text: str) -> SharedFile:
        """Return an entry's file. One that is new, or that nobody has edited, gets the imported text."""
        file = SharedFile.read(self.writer, path, name)
        hashes = self.writer.items(name)
        if not file.text:
            hashes.clear()
            file.text = imported_text + DRAFT if self.as_drafts else imported_text
        elif self.writer.is_untouched(path, name):
            for item in hashes.keys() - {NO_ORIGINAL}:
                del hashes[item]
            file.text = imported_text
        return file

    def _drop_sample(self) -> None:
        """Delete the sample entry unless it was edited, and its demo unless either was edited."""
        root = self.writer.root
        untouched = []
        for path, sample_hashes in SAMPLE.items():  # The entry comes before its demo.
            if file_hash(root / path) not in sample_hashes:
                break
            untouched.append(path)
        # The entry goes last, since only the entry tells a repeated import that the demo is the sample's.
        for path in reversed(untouched):
            self.writer.delete(path)
            self.writer.notes.append(f"Deleted the sample {path}, since the sources have this key.")

    def is_from_latex(self, entry: ImportedEntry, place: Place) -> bool:
        """Return whether the field at `place` in an entry's file is as the import wrote it."""
        with suppress(Problems):
            text = SharedFile.read(self.writer, place.path).text
            for key, item in fields_of(place.path, text).items():
                first_line = text.count("\n", 0, item.start) + 1
                last_line = text.count("\n", 0, item.end)
                if first_line <= place.line <= last_line:
                    return self.writer.has(self.name(entry.key), item.value.encode(), key)
        return False

    def _retire(self, key: str, new: dict[str, Fields]) -> None:
        """Rename, delete or make a draft of an entry whose key has left the sources.

        `new` holds the fields of the new entries, keyed by entry key. The one that the entry is renamed to is
        removed from it.
        """
        writer, path, name = self.writer, self.path(key), self.name(key)
        file = SharedFile.read(writer, path, name)
        fields = fields_of(path, file.text)
        if successor := self._successor(key, fields, new):
            del new[successor]
            self._rename(key, successor, file, fields)
        elif writer.knows_no_fields(name):
            writer.notes.append(f"No file that was named defines {path}; name its file too, or delete it.")
        elif name in writer.owned and writer.is_untouched(path, name):
            writer.delete(path, name)
            writer.notes.append(f"Deleted {path}, which has left the sources.")
        elif name in writer.owned:
            if not _is_draft(fields):
                # The field is recorded as imported, so it is removed if the entry comes back.
                writer.note(name, b'"true"', "draft")
                _set_field(file, "draft", DRAFT)
                file.save()
            writer.notes.append(f"{path} has left the sources. It holds your edits, so it stays as a draft.")

    def _successor(self, key: str, fields: Fields, new: dict[str, Fields]) -> str | None:
        """Return the key of the new entry that is a vanished entry under another key, or None.

        The new entry has the same key in another letter case, or is the only one with the same description,
        or else name.
        """
        for other in new:
            if other.casefold() == key.casefold():
                return other
        hashes = self.writer.items(self.name(key))
        if "name" in hashes:
            compared = ["description", "name"]
        elif "description" in fields:
            # In a record of version 0.1, a mere namesake may have come from another book.
            compared = ["description"]
        else:
            compared = []
        free = [other for other in new if other.casefold() not in self._paths]
        for name in compared:
            old_hash = hashes.get(name) or fields[name].hash
            alike = [other for other in free if new[other][name].hash == old_hash]
            if len(alike) == 1:
                return alike[0]
        return None

    def _rename(self, old: str, new: str, file: SharedFile, fields: Fields) -> None:
        """Move an entry's file and record to a new key.

        An original keeps its demo and lists its former key.
        """
        writer = self.writer
        was_untouched = writer.is_untouched(file.path, file.name)
        old_hashes = dict(writer.items(file.name))
        writer.items(file.name).clear()
        hashes = writer.items(self.name(new))
        hashes.clear()
        hashes |= old_hashes
        writer.owns.add(self.name(new))
        if was_untouched:
            hashes |= {key: item.hash for key, item in fields.items()}
        if writer.folder == layout.ENTRIES and old.casefold() != new.casefold():
            former_keys = dict.fromkeys([*_former_keys(fields), old])
            former_keys.pop(new, None)
            _set_field(file, "former_keys", field("former_keys", list(former_keys)))
        if writer.folder == layout.ENTRIES and "demos" not in fields:
            _set_field(file, "demos", field("demos", self._default_demos(old)))
        old_path = self._paths.pop(old.casefold())
        new_path = str(PurePosixPath(old_path).with_stem(new))
        self._paths[new.casefold()] = new_path
        file.save(renamed_to=new_path)
        writer.notes.append(f"Renamed {old_path} to {new_path}, as its key was.")

    def _default_demos(self, key: str) -> list[str]:
        """Return the script, or else the notebook, that belongs to an entry by its name alone."""
        names = {nfc(file.name): file.name for file in self._demos_dir.glob("*")}
        name = names.get(f"{key}.py") or names.get(f"{key}.ipynb")
        return [name] if name else []


def _former_keys(fields: Fields) -> list[str]:
    """Return the former keys that an entry's file lists."""
    if "former_keys" not in fields:
        return []
    listed = json.loads(fields["former_keys"].value) or []
    return [listed] if isinstance(listed, str) else listed


def _is_draft(fields: Fields) -> bool:
    return "draft" in fields and fields["draft"].value == '"true"'


def _set_field(file: SharedFile, name: str, text: str) -> None:
    """Replace or append the field `name` in the file's text, keeping its comments. Empty text removes it."""
    empty_at_end = Item(text="", value="", start=len(file.text))
    item = fields_of(file.path, file.text).get(name, empty_at_end)
    file.text = file.text[: item.start] + item.comments + text + file.text[item.end :]

"""The files of entries, which are merged, renamed and withdrawn as the sources change."""

import json
from collections.abc import Container, Iterable, Sequence
from pathlib import PurePosixPath

from site_gen import layout, migrations
from site_gen.latex.convert.entries import ImportedEntry
from site_gen.latex.merge.entry_file import entry_yaml, field_yaml, fields_of
from site_gen.latex.merge.items import Item, SharedFile
from site_gen.latex.merge.writer import ENTRY_REPR_ITEM, WHOLE_FILE_ITEM, ImportWriter
from site_gen.problems import Place, Problem, Problems
from site_gen.read.files import nfc, stem
from site_gen.read.folder import Folder
from site_gen.read.import_record import content_hash, file_hash
from site_gen.read.parse_cache import ParseCache
from site_gen.scaffold.create import sample_files

REQUIRED_FIELDS = ("name", "description")
PROSE_FIELDS = ("abstract", "description")  # These fields are merged by lines.
# The hashes of the sample files that `init` writes, in this release and in earlier ones.
SAMPLE_FILE_HASHES = {
    path: {content_hash(content), migrations.SAMPLE_HASHES[path]} for path, content in sample_files().items()
}
DRAFT_LINE = "draft: true\n"
DRAFT_FIELD = Item(text=DRAFT_LINE, value='"true"')
# The record has this mark for a translation that an import made a draft because it had no original.
DRAFT_LINE_ADDED_MARK = "draft without an original"
REPR_OF_NO_ENTRY = b""  # No entry has this `repr`, so none is up to date while the record has its hash.

Fields = dict[str, Item]


class EntryFolder:
    """The entry files of one language, which an import creates, merges, renames and deletes."""

    def __init__(self, writer: ImportWriter, demos_dir: str, as_drafts: bool) -> None:
        """Find the entry files in the writer's folder. With `as_drafts`, new entries get `draft: true`."""
        self.writer = writer
        self.as_drafts = as_drafts
        self.problems: list[Problem] = []
        self._demos_dir = writer.root / demos_dir
        # An entry is found by its key in any letter case, also after it was moved to a subfolder.
        paths = Folder(writer.root, writer.folder, ParseCache()).entry_files()
        self._path_by_casefolded_key = {stem(path).casefold(): path for path in paths}

    def record_name(self, key: str) -> str:
        """Return the name of an entry's file in the import record, such as "entries/gd.yaml"."""
        name = f"{self.writer.folder}/{key}.yaml"
        # A translation keeps its symbols.yaml among its entries, so an entry "symbols" needs another suffix.
        if name == layout.symbols_of(self.writer.folder):
            return name.replace(".yaml", ".yml")
        return name

    def keys_among(self, record_names: Iterable[str]) -> set[str]:
        """Return the keys of the entries among some names from the import record.

        "entries/gd.yaml" gives "gd", and "entries/figures/plot.svg" gives nothing.
        """
        keys = set()
        for name in record_names:
            key = stem(name)
            is_entry_file = name == self.record_name(key)
            if is_entry_file:
                keys.add(key)
        return keys

    def path_of(self, key: str) -> str:
        """Return the path of an entry's existing file, or else the path for a new one."""
        return self._path_by_casefolded_key.get(key.casefold(), self._path_for_new_file(key))

    def _path_for_new_file(self, key: str) -> str:
        """Return the path that a new entry's file gets, which is also its name in the import record."""
        return self.record_name(key)

    def update(self, entries: Sequence[ImportedEntry]) -> None:
        """Write the entries, after renaming or retiring those that have left the sources."""
        vanished_keys = self._vanished_keys(entries)
        if vanished_keys:
            # One of the new entries may be a vanished one under another key.
            fields_by_new_key = self._fields_of_new_entries(entries, vanished_keys)
            for key in vanished_keys:
                try:
                    self._rename_or_retire(key, fields_by_new_key)
                except Problems as failure:
                    self.writer.merge_problems += failure.problems
                    self._retire_in_next_run(key)

        for entry in entries:
            self.write(entry)

    def _retire_in_next_run(self, key: str) -> None:
        """Keep a vanished entry listed as this import's, as a run retires only what the last one listed."""
        self.writer.owned_names.add(self.record_name(key))

    def _vanished_keys(self, entries: Sequence[ImportedEntry]) -> list[str]:
        """Return the keys of the files that an import once wrote, but that no import has any more.

        `entries` are those that this import has now.
        """
        current_names = {self.record_name(entry.key) for entry in entries}
        recorded_names = self.writer.record.imported_hashes.keys()
        unclaimed_names = recorded_names - current_names - self.writer.owned_by_others()
        return sorted(key for key in self.keys_among(unclaimed_names) if self._has_file(key))

    def _has_file(self, key: str) -> bool:
        """Return whether an entry has a file, whose name may differ from the key in letter case."""
        return key.casefold() in self._path_by_casefolded_key

    def _fields_of_new_entries(
        self, entries: Sequence[ImportedEntry], vanished_keys: list[str]
    ) -> dict[str, Fields]:
        """Return the fields of each entry whose key is new, keyed by entry key.

        A key is new if it has no file in any letter case. The files of the `vanished_keys`, which have left
        the sources, do not count. So "GD" is new if it has replaced "gd".
        """
        casefolded_vanished_keys = {key.casefold() for key in vanished_keys}
        casefolded_staying_keys = self._path_by_casefolded_key.keys() - casefolded_vanished_keys
        fields_by_key = {}
        for entry in entries:
            if entry.key.casefold() not in casefolded_staying_keys:
                # The text is in no file yet, so there is no path for error messages.
                fields_by_key[entry.key] = fields_of(path="", text=entry_yaml(entry))
        return fields_by_key

    def update_translation_drafts(self, original_keys: Container[str], adds_drafts: bool) -> None:
        """Remove the `draft` line that an import gave a translation, if its original has since appeared.

        With `adds_drafts`, also give that line to each imported translation that has no original.
        """
        for key in self._keys_of_all_imports():
            file = self.writer.root / self.path_of(key)
            if not file.is_file():
                continue
            has_original = key in original_keys
            was_made_a_draft = self.writer.has_mark(self.record_name(key), DRAFT_LINE_ADDED_MARK)
            try:
                if was_made_a_draft and has_original:
                    self._remove_draft_line(key)
                elif adds_drafts and not was_made_a_draft and not has_original:
                    self._add_draft_line(key)
            except Problems as failure:
                self.writer.merge_problems += failure.problems

    def _keys_of_all_imports(self) -> list[str]:
        """Return the sorted keys of the entries that any import has written and still owns."""
        owned_names = self.writer.owned_names | self.writer.owned_by_others()
        # An entry that an import had to leave out is owned too, but it has no recorded hashes.
        written_names = [name for name in owned_names if self.writer.record.imported_hashes.get(name)]
        return sorted(self.keys_among(written_names))

    def _add_draft_line(self, key: str) -> None:
        """Make a translation without an original a draft, unless it has a `draft` line."""
        file = SharedFile.read(self.writer, self.path_of(key), self.record_name(key))
        if "draft" not in fields_of(file.path, file.text):
            # The mark tells later imports that they may remove the line.
            self.writer.add_mark(file.record_name, DRAFT_LINE_ADDED_MARK)
            _set_field(file, "draft", DRAFT_LINE)
            self.writer.notes.append(f"Made {file.path} a draft, since it has no original.")
        file.save()  # Saving writes nothing if the file already has this text.

    def _remove_draft_line(self, key: str) -> None:
        """Undo `_add_draft_line`: remove its mark from the record, and its line if that still says `true`."""
        file = SharedFile.read(self.writer, self.path_of(key), self.record_name(key))
        fields = fields_of(file.path, file.text)
        self.writer.remove_mark(file.record_name, DRAFT_LINE_ADDED_MARK)
        if _is_draft(fields):
            _remove_field(file, "draft")
        file.save()

    def write(self, entry: ImportedEntry) -> None:
        """Create or update an entry's file, unless it is up to date."""
        self.writer.owned_names.add(self.record_name(entry.key))
        entry_repr = repr(entry).encode()  # The `repr` reveals any change, and is quicker to make than YAML.
        if not self._is_up_to_date(entry.key, entry_repr):
            self._merge_entry(entry, entry_repr)

    def _merge_entry(self, entry: ImportedEntry, entry_repr: bytes) -> None:
        """Merge an entry into its file field by field and save the file, or report why that is impossible.

        `entry_repr` is `repr(entry)`, by whose hash the next import tells whether the entry has changed.
        """
        imported_text = entry_yaml(entry)
        path = self._make_room_for(entry.key)
        latex_fields = fields_of(path, imported_text)
        try:
            file = self._file_to_merge_into(path, self.record_name(entry.key), imported_text)
            file_fields = fields_of(path, file.text)
        except Problems as failure:
            self.writer.merge_problems += failure.problems
            return

        if self._holds_unrelated_entry(file, file_fields, latex_fields):
            message = f"this entry is left out, since someone wrote {path}; delete one of the two"
            self.problems.append(Problem(entry.term.source.place, message))
            return

        self._merge_fields(file, file_fields, latex_fields)
        self._record_as_imported(file, imported_text, entry_repr)
        file.save()

    def _holds_unrelated_entry(self, file: SharedFile, file_fields: Fields, latex_fields: Fields) -> bool:
        """Return whether a file that no import wrote has another name or description than LaTeX has."""
        was_imported = bool(self.writer.item_hashes(file.record_name))
        if was_imported:
            return False
        return not _have_same_required_fields(file_fields, latex_fields)

    def _record_as_imported(self, file: SharedFile, imported_text: str, entry_repr: bytes) -> None:
        """Record the two hashes by which the next import can tell that an entry's file is up to date.

        The hash of the `imported_text` will show whether someone has edited the file. The hash of the entry's
        `repr` will show whether LaTeX has changed the entry.
        """
        self.writer.record_hash(file.record_name, imported_text.encode(), item=WHOLE_FILE_ITEM)
        if file.text == imported_text:
            self.writer.record_hash(file.record_name, entry_repr, item=ENTRY_REPR_ITEM)
        else:  # The file differs from the text that LaTeX gives, so the next import has to merge it again.
            self.writer.record_hash(file.record_name, REPR_OF_NO_ENTRY, item=ENTRY_REPR_ITEM)

    def _is_up_to_date(self, key: str, entry_repr: bytes) -> bool:
        """Return whether an entry need not be written, since neither its LaTeX nor its file has changed.

        `entry_repr` is the `repr` of the entry that was just converted from LaTeX. The import record has the
        hash of the last import's `repr`.
        """
        if not self._is_description_in_record(key):
            # Later merges need the description's text, which writing the entry puts back into the record.
            return False
        record_name = self.record_name(key)
        is_latex_unchanged = self.writer.matches_recorded_hash(record_name, entry_repr, item=ENTRY_REPR_ITEM)
        return is_latex_unchanged and self.writer.is_as_imported(self.path_of(key), record_name)

    def _is_description_in_record(self, key: str) -> bool:
        """Return whether the import record has an entry's last imported description, which merges start from.

        An interrupted import may have lost that text.
        """
        description_hash = self.writer.item_hashes(self.record_name(key)).get("description")
        texts_by_hash = self.writer.record.bases
        return description_hash in texts_by_hash

    def _make_room_for(self, key: str) -> str:
        """Delete the unedited sample entry if it has this key, and return the path for the entry's file."""
        path = self.path_of(key)
        is_path_of_sample = path in SAMPLE_FILE_HASHES
        if not is_path_of_sample:
            return path

        self._delete_sample_if_unedited()
        is_sample_gone = not (self.writer.root / path).exists()
        if is_sample_gone:
            # The new file takes the key's own letter case, as in Mean.yaml after the sample's mean.yaml.
            path = self._path_for_new_file(key)
            self._path_by_casefolded_key[key.casefold()] = path
        return path

    def _merge_fields(self, file: SharedFile, file_fields: Fields, latex_fields: Fields) -> None:
        """Merge the `latex_fields` into the text of an entry's file, which has the `file_fields`."""
        if self.writer.is_from_version_0_1(file.record_name):
            # Version 0.1 recorded no hashes of fields, so any field may have been edited.
            self._record_fields_as_edited(file.record_name, latex_fields)

        # `file.merge` takes or keeps each field as a whole. In a prose field, both sides may have changed
        # different lines, so the file's edits are first worked into LaTeX's version.
        incoming_fields = dict(latex_fields)
        for name in latex_fields.keys() & PROSE_FIELDS:
            file.record_base_for_next_import(latex_fields[name])
            incoming_fields[name] = file.with_file_edits(name, file_fields.get(name), latex_fields[name])

        # The merge may remove a field that an import wrote, once LaTeX no longer has it.
        bookkeeping_items = {DRAFT_LINE_ADDED_MARK, ENTRY_REPR_ITEM}
        removable_fields = self.writer.item_hashes(file.record_name).keys() - bookkeeping_items
        file.merge(file_fields, incoming_fields, removable_fields, required_keys=REQUIRED_FIELDS)

    def _record_fields_as_edited(self, record_name: str, fields: Fields) -> None:
        """Record for each field a hash that no value has, so that a merge takes the field for edited."""
        for name in fields:
            is_comment = name.startswith("#")  # `fields_of` also lists a comment such as `# user1={x}`.
            if not is_comment:
                self.writer.item_hashes(record_name)[name] = "unknown"

    def _file_to_merge_into(self, path: str, record_name: str, imported_text: str) -> SharedFile:
        """Return an entry's file, ready for a merge.

        A file that is new, or that has exactly the text that LaTeX gave last time, starts afresh: it gets the
        `imported_text`, and the record forgets the hashes of its former text.
        """
        file = SharedFile.read(self.writer, path, record_name)
        is_new = not file.text
        if is_new:
            self.writer.forget_hashes(record_name)
            file.text = imported_text
            if self.as_drafts:
                file.text += DRAFT_LINE
        elif self.writer.is_as_imported(path, record_name):
            # A file also has LaTeX's text if an import added a `draft` line and someone deleted it again. The
            # record must still know that the line was added, or an import would add it a second time.
            self.writer.forget_hashes(record_name, kept_items={DRAFT_LINE_ADDED_MARK})
            file.text = imported_text
        return file

    def _delete_sample_if_unedited(self) -> None:
        """Delete the sample entry unless it was edited, and its demo unless either was edited."""
        unedited_paths = []
        for path, sample_hashes in SAMPLE_FILE_HASHES.items():  # The entry comes before its demo.
            if file_hash(self.writer.root / path) not in sample_hashes:
                break
            unedited_paths.append(path)

        # The entry is deleted last, so that the next import still finds it if this one is interrupted.
        for path in reversed(unedited_paths):
            self.writer.delete(path)
            self.writer.notes.append(f"Deleted the sample {path}, since the sources have this key.")

    def is_in_imported_field(self, entry: ImportedEntry, place: Place) -> bool:
        """Return whether the field at `place` in an entry's file is as the import wrote it."""
        try:
            text = SharedFile.read(self.writer, place.path).text
            fields = fields_of(place.path, text)
        except Problems:
            return False

        for field_name, field in fields.items():
            first_line = text.count("\n", 0, field.start) + 1
            last_line = text.count("\n", 0, field.end)  # A field's text ends with a line break.
            if first_line <= place.line <= last_line:
                return self.writer.matches_recorded_hash(
                    self.record_name(entry.key), field.value.encode(), item=field_name
                )
        return False

    def _rename_or_retire(self, key: str, fields_by_new_key: dict[str, Fields]) -> None:
        """Rename an entry whose key has left the sources if it has become a new entry, or else retire it.

        `fields_by_new_key` has the entries that it may have become. A rename removes its new key from that
        dict, so that no other entry is renamed to the same key.
        """
        file = SharedFile.read(self.writer, self.path_of(key), self.record_name(key))
        fields = fields_of(file.path, file.text)
        new_key = self._find_new_key(key, fields, fields_by_new_key)
        if new_key:
            del fields_by_new_key[new_key]
            self._rename(key, new_key, file, fields)
        else:
            self._retire(file, fields)

    def _retire(self, file: SharedFile, fields: Fields) -> None:
        """Delete the file of an entry that has left the sources, or make it a draft if it was edited."""
        writer = self.writer
        if writer.is_from_version_0_1(file.record_name):
            # Version 0.1 did not record where an entry came from. The entry may thus still be defined in a
            # LaTeX file that the user has not named this time.
            note = f"No file that was named defines {file.path}; name its file too, or delete it."
            writer.notes.append(note)
            return

        # An entry is retired only by the first run that lacks it, so later runs leave a kept draft alone.
        was_in_last_run = file.record_name in writer.previously_owned_names
        if not was_in_last_run:
            return

        if writer.is_as_imported(file.path, file.record_name):
            writer.delete(file.path, file.record_name)
            writer.notes.append(f"Deleted {file.path}, which has left the sources.")
        else:
            self._keep_as_draft(file, fields)

    def _keep_as_draft(self, file: SharedFile, fields: Fields) -> None:
        """Make a draft of an edited entry that has left the sources, and tell the user."""
        if not _is_draft(fields):
            # `draft` is recorded as an imported field, so that the merge removes it if the entry comes back.
            file.record_latex_version("draft", DRAFT_FIELD)
            _set_field(file, "draft", DRAFT_FIELD.text)
            file.save()
        self.writer.notes.append(
            f"{file.path} has left the sources. It holds your edits, so it stays as a draft."
        )

    def _find_new_key(
        self, old_key: str, old_fields: Fields, fields_by_new_key: dict[str, Fields]
    ) -> str | None:
        """Return the key that a vanished entry was renamed to, or None if none of the new entries matches it.

        The keys are compared first, ignoring letter case. Then the descriptions are compared, and last the
        names. A description or name counts only if exactly one new entry has it.
        """
        for new_key in fields_by_new_key:
            if new_key.casefold() == old_key.casefold():
                return new_key

        candidate_keys = [key for key in fields_by_new_key if not self._has_file(key)]
        for field_name, old_hash in self._identifying_hashes(old_key, old_fields).items():
            matching_keys = [
                key for key in candidate_keys if fields_by_new_key[key][field_name].hash == old_hash
            ]
            if len(matching_keys) == 1:
                return matching_keys[0]
        return None

    def _identifying_hashes(self, key: str, file_fields: Fields) -> dict[str, str]:
        """Return the hashes of the fields by which an entry is recognized after a rename, keyed by field."""
        recorded_hashes = self.writer.item_hashes(self.record_name(key))
        if "name" in recorded_hashes:
            description_hash = _description_hash(recorded_hashes, file_fields)
            return {"description": description_hash, "name": recorded_hashes["name"]}

        # The entry is from version 0.1, which recorded no hashes of fields, so its file has to identify it.
        # It may have come from another book, so an equal name would prove nothing.
        if "description" in file_fields:
            return {"description": _description_hash(recorded_hashes, file_fields)}
        return {}

    def _rename(self, old_key: str, new_key: str, file: SharedFile, file_fields: Fields) -> None:
        """Move an entry's file and its recorded hashes to a new key."""
        new_record_name = self.record_name(new_key)
        self._move_hashes(file, file_fields, new_record_name)
        self.writer.owned_names.add(new_record_name)  # The file belongs to the import under its new name too.
        is_original_language = self.writer.folder == layout.ENTRIES
        if is_original_language:
            _add_former_key(file, file_fields, old_key, new_key)
            # An entry without `demos` shows the demo that is named after its key, which a rename would lose.
            if "demos" not in file_fields:
                _set_field(file, "demos", field_yaml("demos", self._default_demos(old_key)))

        old_path = self._path_by_casefolded_key.pop(old_key.casefold())
        new_path = str(PurePosixPath(old_path).with_stem(new_key))
        self._path_by_casefolded_key[new_key.casefold()] = new_path
        file.save(renamed_to=new_path)
        self.writer.notes.append(f"Renamed {old_path} to {new_path}, as its key was.")

    def _move_hashes(self, file: SharedFile, file_fields: Fields, new_record_name: str) -> None:
        """Move the hashes of an entry's file to another name in the import record."""
        writer = self.writer
        is_unedited = writer.is_as_imported(file.path, file.record_name)
        moved_hashes = dict(writer.item_hashes(file.record_name))
        if is_unedited:
            # The rename may add a field such as `former_keys`, so that the whole file's hash stops matching.
            # A hash for each field still tells the merge that nobody has edited that field.
            moved_hashes |= {name: field.hash for name, field in file_fields.items()}

        writer.forget_hashes(file.record_name)
        writer.replace_hashes(new_record_name, moved_hashes)

    def _default_demos(self, key: str) -> list[str]:
        """Return a list with the name of the demo `KEY.py`, or else `KEY.ipynb`, or an empty one."""
        # A file's name on disk may be composed otherwise than the key, which is in Unicode's form NFC.
        names_on_disk = {nfc(file.name): file.name for file in self._demos_dir.glob("*")}
        for name in (f"{key}.py", f"{key}.ipynb"):
            if name in names_on_disk:
                return [names_on_disk[name]]
        return []


def _former_keys(fields: Fields) -> list[str]:
    """Return the former keys that an entry's file lists, whether as a list or as a single string."""
    if "former_keys" not in fields:
        return []
    value_as_json = fields["former_keys"].value
    key_or_keys = json.loads(value_as_json) or []  # The field may be empty.
    return [key_or_keys] if isinstance(key_or_keys, str) else key_or_keys


def _add_former_key(file: SharedFile, file_fields: Fields, old_key: str, new_key: str) -> None:
    """Put `old_key` in a renamed entry's `former_keys` and drop `new_key`, unless only the case changed."""
    if old_key.casefold() == new_key.casefold():
        return
    unique_keys = dict.fromkeys([*_former_keys(file_fields), old_key])
    former_keys = [key for key in unique_keys if key != new_key]
    _set_field(file, "former_keys", field_yaml("former_keys", former_keys))


def _have_same_required_fields(file_fields: Fields, latex_fields: Fields) -> bool:
    """Return whether an entry's file has the same name and description as LaTeX has."""
    for name in REQUIRED_FIELDS:
        if name not in file_fields or file_fields[name].value != latex_fields[name].value:
            return False
    return True


def _description_hash(recorded_hashes: dict[str, str], file_fields: Fields) -> str:
    """Return the hash of an entry's description from the import record, or else from the entry's file."""
    return recorded_hashes.get("description") or file_fields["description"].hash


def _is_draft(fields: Fields) -> bool:
    """Return whether an entry's fields include `draft: true`."""
    return "draft" in fields and fields["draft"].value == DRAFT_FIELD.value


def _set_field(file: SharedFile, name: str, field_text: str) -> None:
    """Replace or append the field `name` in the file's text, keeping the old field's comments.

    `field_text` is the whole field as YAML, with its name. An empty text removes the field.
    """
    old_field = fields_of(file.path, file.text).get(name)
    if old_field:
        text_before = file.text[: old_field.start]
        text_after = file.text[old_field.end :]
        file.text = text_before + old_field.comments + field_text + text_after
    else:
        file.text += field_text


def _remove_field(file: SharedFile, name: str) -> None:
    """Remove the field `name` from the file's text, keeping the field's comments."""
    _set_field(file, name, field_text="")

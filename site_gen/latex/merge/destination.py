"""The language of the dictionary that an import writes into, and what it holds already."""

import os
import posixpath
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from site_gen import layout
from site_gen.latex.convert.entries import ImportedEntry, with_latex_as_description
from site_gen.latex.convert.formulas import Formulas
from site_gen.latex.convert.symbol_list import ImportedSymbol
from site_gen.latex.merge.entry_folder import EntryFolder
from site_gen.latex.merge.items import SharedFile
from site_gen.latex.merge.shared_files import merge_macros, merge_records, merge_symbols
from site_gen.latex.merge.writer import ImportWriter
from site_gen.latex.scan.expansion import used_macros
from site_gen.problems import Problem, Problems
from site_gen.publish.mkdocs.config import settings_in
from site_gen.read import import_record
from site_gen.read.dictionary import Reader
from site_gen.read.model import Dictionary, Entry
from site_gen.read.prose.parsed import Prose
from site_gen.read.prose.references import reference_problems
from site_gen.tex.macros import COMMAND, Macro, parse_macros

_cached_reader = lru_cache(maxsize=1)(Reader)  # Under `serve`, an import then parses only the edited files.


class ImportDestination:
    """The folder of one language that an import writes into, and what it held before."""

    def __init__(self, writer: ImportWriter, as_drafts: bool) -> None:
        """Read the dictionary as it is before the import. With `as_drafts`, new entries get `draft: true`."""
        self.writer = writer
        self._imports_into_original = writer.folder == layout.ENTRIES
        self._demo_settings = settings_in(writer.root).demos
        self._entry_folder = EntryFolder(writer, self._demo_settings.folder, as_drafts)

        self._reader = _cached_reader(writer.root)
        self._dictionary_before_import, _problems = self._read_dictionary(checks_references=False)
        # The target is the language that the import writes into: the original itself, or a translation.
        self._language_before_import = self._target_language(self._dictionary_before_import)
        # These are the keys of the works that can be cited already.
        self.citable_keys = set(self._language_before_import.works)

        self._symbols_path = layout.symbols_of(writer.folder)
        self._macros_file = SharedFile.read(writer, f"{writer.folder}/macros.tex")
        self._references_file = SharedFile.read(writer, f"{writer.folder}/references.bib")
        self._macros_in_file = _macros_by_name(self._macros_file.text)
        self._file_and_inherited_macros = self._inherited_macros() | self._macros_in_file
        # This set stays empty until `find_commands_outside_import` is called.
        self._commands_outside_import: set[str] = set()

    def _read_dictionary(self, *, checks_references: bool) -> tuple[Dictionary, list[Problem]]:
        """Return the dictionary as its files are now, including the drafts, and its problems."""
        return self._reader.read(self._demo_settings, with_drafts=True, resolves_references=checks_references)

    def _target_language(self, dictionary: Dictionary) -> Dictionary:
        """Return the translation that the import writes into, or the original if there is none."""
        language_code = posixpath.basename(self.writer.folder)
        return dictionary.translations.get(language_code, dictionary)

    def link_targets(self, keys_by_label: Mapping[str, str]) -> dict[str, str]:
        """Return the entry key that a link leads to, for each label that the link may name.

        `keys_by_label` has the keys that were made for the labels of the imported terms.
        """
        originals = self._inherited_entries()
        existing_targets = self._existing_link_targets(originals)
        imported_targets = _with_keys_of_originals(keys_by_label, originals)
        return existing_targets | imported_targets

    def _inherited_entries(self) -> Mapping[str, Entry]:
        """Return the original's entries by key if the import writes into a translation, or else none."""
        if self._imports_into_original:
            return {}
        return self._dictionary_before_import.entries

    def _existing_link_targets(self, originals: Mapping[str, Entry]) -> dict[str, str]:
        """Return the key of each entry that exists without this import, under each name that a link may use.

        `originals` are the entries that a translation inherits. A link may also use their former keys.
        """
        link_targets = {}
        for key, entry in originals.items():
            for former_key in entry.former_keys:
                link_targets[str(former_key)] = key

        # The entries of the last import are left out, since the LaTeX may no longer have them.
        keys_of_last_import = self._entry_folder.keys_among(self.writer.previously_owned_names)
        keys_outside_import = self._language_before_import.own_entries.keys() - keys_of_last_import
        for key in [*originals, *keys_outside_import]:
            link_targets[key] = key
        return link_targets

    def find_commands_outside_import(self, imported_keys: Collection[str]) -> None:
        """Find and store the TeX commands of the texts that the import does not write.

        `imported_keys` are the keys of the entries that it is about to write. The methods `formulas` and
        `write` need these commands, to keep the macros that those texts rely on.
        """
        texts = self._texts_outside_import(imported_keys)
        self._commands_outside_import = _commands_in(texts, self._file_and_inherited_macros)

    def formulas(self, macros: Mapping[str, Macro], units: Mapping[str, Macro]) -> Formulas:
        """Return the `Formulas` for LaTeX's macros and units, taking the dictionary's macros into account.

        No imported macro changes one of the dictionary's own formulas, nor the other way round.
        """
        names_imported_before = self._macro_names_imported_before()
        clashing_names = self._clashing_macro_names(macros, names_imported_before)
        incoming_names = macros.keys() - clashing_names
        staying_macros = [
            macro
            for macro in self._file_and_inherited_macros.values()
            if self._is_macro_staying(macro, names_imported_before, incoming_names)
        ]
        return Formulas(macros, units, dictionary_macros=staying_macros, reserved_names=clashing_names)

    def _clashing_macro_names(
        self, latex_macros: Mapping[str, Macro], names_imported_before: set[str]
    ) -> set[str]:
        """Return the names of LaTeX's macros that someone else uses or defines with another meaning."""
        return {
            name
            for name, latex_macro in latex_macros.items()
            if name not in names_imported_before and self._has_other_meaning(name, latex_macro.definition)
        }

    def _has_other_meaning(self, macro_name: str, latex_definition: str) -> bool:
        """Return whether the dictionary defines or uses a macro's name with another meaning than LaTeX's."""
        is_defined_in_file = macro_name in self._macros_in_file
        is_used_by_other_texts = macro_name in self._commands_outside_import
        if not is_defined_in_file and not is_used_by_other_texts:
            return False

        existing_macro = self._file_and_inherited_macros.get(macro_name)
        if existing_macro is None:
            # The texts use the name although no macro defines it, as they would a built-in command.
            return True
        return existing_macro.definition != latex_definition

    def _inherited_macros(self) -> dict[str, Macro]:
        """Return the original's macros by name if the import writes into a translation, or else none."""
        if self._imports_into_original:
            return {}
        return _macros_by_name(self._dictionary_before_import.macros)

    def _macro_names_imported_before(self) -> set[str]:
        """Return the names of the macros that the import record has, apart from those of other imports."""
        owned_by_others = self.writer.owned_by_others()
        recorded_names = self.writer.item_hashes(self._macros_file.record_name).keys()
        return {name for name in recorded_names if self._macro_record_name(name) not in owned_by_others}

    def _macro_record_name(self, name: str) -> str:
        """Return a macro's name in the import record, such as "entries/macros.tex#norm"."""
        return f"{self._macros_file.record_name}#{name}"

    def _is_macro_staying(
        self, macro: Macro, names_imported_before: set[str], incoming_names: set[str]
    ) -> bool:
        """Return whether one of the dictionary's macros keeps its definition after this import.

        Earlier imports wrote the `names_imported_before`, and this one brings the `incoming_names`.
        """
        name = macro.name
        is_inherited = name not in self._macros_in_file
        if is_inherited:  # A macro that is imported into a translation overrides the original's.
            return name not in incoming_names

        is_someones_work = name not in names_imported_before or not self._is_macro_unedited(macro)
        if is_someones_work:
            return True
        if name in incoming_names:  # LaTeX's definition replaces this one.
            return False
        return not self._may_remove_macro(name)

    def _may_remove_macro(self, name: str) -> bool:
        """Return whether this import wrote a macro in its last run, and no other text uses it."""
        is_from_last_run = self._macro_record_name(name) in self.writer.previously_owned_names
        return is_from_last_run and name not in self._commands_outside_import

    def _is_macro_unedited(self, macro: Macro) -> bool:
        """Return whether a macro in `macros.tex` is still as an import wrote it."""
        file_name = self._macros_file.record_name
        return self.writer.matches_recorded_hash(file_name, macro.definition.encode(), item=macro.name)

    def _texts_outside_import(self, imported_keys: Collection[str]) -> Iterator[Prose]:
        """Yield each text of this language, except those that the import wrote or is about to write."""
        # Texts are told apart by identity, since another field may hold the same words.
        imported_text_ids = {id(prose) for prose in self._texts_of_imported_entries(imported_keys)}
        # The list of symbols counts as the import's only while nobody has edited its file.
        are_symbols_imported = self.writer.is_as_imported(self._symbols_path)

        for prose in self._language_before_import.texts():
            path = prose.text.place.path
            if are_symbols_imported and path == self._symbols_path:
                continue
            if id(prose) in imported_text_ids or self._is_inherited(path):
                continue
            yield prose

    def _texts_of_imported_entries(self, imported_keys: Collection[str]) -> Iterator[Prose]:
        """Yield the fields that LaTeX can fill, from the entries that the import wrote or will write."""
        keys_to_write = set(imported_keys)
        for key, entry in self._language_before_import.own_entries.items():
            is_from_last_run = self._entry_folder.record_name(key) in self.writer.previously_owned_names
            if is_from_last_run or key in keys_to_write:
                yield from entry.labels()
                yield entry.description
                if entry.abstract is not None:
                    yield entry.abstract

    def _is_inherited(self, path: str) -> bool:
        """Return whether the import writes into a translation, and a file lies outside its folder."""
        if self._imports_into_original:
            return False
        return not path.startswith(f"{self.writer.folder}/")

    def write(
        self,
        entries: Sequence[ImportedEntry],
        symbols: Sequence[ImportedSymbol],
        macros: Sequence[Macro],
        records: Mapping[str, str],
    ) -> list[Problem]:
        """Merge everything into the dictionary, and delete unused imported figures.

        Return a problem for each entry that is left out, or that stays as LaTeX source since it would not
        build. A change that cannot be merged is reported apart from those, in the writer's `merge_problems`.
        """
        merge_macros(self._macros_file, macros, self._commands_outside_import)
        merge_records(self._references_file, records)
        try:
            merge_symbols(self.writer, self._symbols_path, symbols)
        except Problems as failure:  # Unlike the two merges above, this one fails if its file is malformed.
            self.writer.merge_problems += failure.problems
        self._entry_folder.update(entries)
        self._check_and_tidy_dictionary(entries)
        return self._entry_folder.problems

    def _check_and_tidy_dictionary(self, entries: Sequence[ImportedEntry]) -> None:
        """Read the merged dictionary, and then see to its broken entries, its drafts and its old figures."""
        entries_by_path = {self._entry_folder.path_of(entry.key): entry for entry in entries}
        old_figures = self._figures_no_longer_imported()
        # A change such as a removed entry may break a reference in a file that is itself unchanged.
        may_affect_other_files = not self._has_only_updated_entries(entries_by_path)
        # Checking all references also finds out which of the old figures are still shown.
        if may_affect_other_files or old_figures:
            dictionary, problems = self._read_dictionary(checks_references=True)
        else:
            dictionary, problems = self._read_and_check_changed_entries()

        self._rewrite_broken_entries_as_source(entries_by_path, problems)
        self._draft_translations(dictionary)
        self._delete_unused_figures(old_figures, dictionary, dictionary_has_problems=bool(problems))

    def _figures_no_longer_imported(self) -> set[str]:
        """Return the paths of the figures that the same import wrote the last time, but not this time."""
        dropped_names = self.writer.previously_owned_names - self.writer.owned_names
        return {path for path in dropped_names if path.startswith(f"{self.writer.folder}/figures/")}

    def _rewrite_broken_entries_as_source(
        self, entries_by_path: Mapping[str, ImportedEntry], dictionary_problems: list[Problem]
    ) -> None:
        """Write each entry again as LaTeX source if a problem lies in a field that the import wrote."""
        entry_folder = self._entry_folder
        rewritten_paths = set()  # An entry with several problems is written only once.
        for problem in dictionary_problems:
            path = problem.place.path
            if path not in entries_by_path or path in rewritten_paths:
                continue
            entry = entries_by_path[path]
            if entry_folder.is_in_imported_field(entry, problem.place):
                rewritten_paths.add(path)
                entry_folder.write(with_latex_as_description(entry))
                message = f"this entry stays as source: {problem.message}"
                entry_folder.problems.append(Problem(entry.term.source.place, message))

    def definitions(
        self, entries: Iterable[ImportedEntry], symbols: Iterable[ImportedSymbol], book_folder: Path
    ) -> dict[str, dict[str, tuple[int, int]]]:
        """Return the first and last line of the LaTeX of each entry and symbol, for `Import.definitions`.

        An example is `{"terms.tex": {"entries/gd.yaml": (3, 9)}}`, where `terms.tex` lies in `book_folder`.
        The lines of a symbol are those of its meaning.
        """
        sources_by_name = {self._entry_folder.record_name(entry.key): entry.term.source for entry in entries}
        for symbol in symbols:
            name = import_record.symbol_name(self._symbols_path, symbol.symbol, symbol.meaning)
            sources_by_name[name] = symbol.row.meaning

        line_ranges_by_file: dict[str, dict[str, tuple[int, int]]] = {}
        for name, source in sources_by_name.items():
            if not source.place.path:  # A symbol that was typed without a meaning has no lines to record.
                continue
            first_line = source.place.line
            last_line = source.place_of(len(source.text.rstrip())).line
            path = os.path.relpath(source.place.path, book_folder)
            line_ranges = line_ranges_by_file.setdefault(path, {})
            line_ranges[name] = first_line, last_line
        return line_ranges_by_file

    def _delete_unused_figures(
        self, figure_paths: set[str], dictionary: Dictionary, dictionary_has_problems: bool
    ) -> None:
        """Delete each of the imported `figure_paths` that no text shows and nobody has edited."""
        unused_paths = set(figure_paths)
        for language in (dictionary, *dictionary.translations.values()):
            unused_paths -= {f"{self.writer.folder}/figures/{path}" for path in language.figures}

        for path in unused_paths:
            if dictionary_has_problems:
                # A file that could not be read may still show the figure. The import keeps owning the
                # figure, so that a later run can delete it.
                self.writer.owned_names.add(path)
            elif self.writer.is_as_imported(path):
                self.writer.delete(path)

    def _has_only_updated_entries(self, entries_by_path: Mapping[str, ImportedEntry]) -> bool:
        """Return whether the import has the same entries as last time, and changed no files but theirs."""
        keys_before = self._entry_folder.keys_among(self.writer.previously_owned_names)
        keys_now = {entry.key for entry in entries_by_path.values()}
        changed_only_entry_files = all(path in entries_by_path for path in self.writer.changed_paths)
        return changed_only_entry_files and keys_now == keys_before

    def _read_and_check_changed_entries(self) -> tuple[Dictionary, list[Problem]]:
        """Return the dictionary as the import has left it, and its problems.

        To save time, links and other inline references are checked only in the entries that have changed.
        """
        dictionary, problems = self._read_dictionary(checks_references=False)
        target_dictionary = self._target_language(dictionary)
        changed_entries = {
            key: entry
            for key, entry in target_dictionary.entries.items()
            if entry.place.path in self.writer.changed_paths
        }
        # The copy has no other entries and no symbols, so their texts are not checked. Links to any entry
        # still resolve, because they are looked up in `names`, which the copy keeps whole.
        changed_entries_alone = replace(target_dictionary, entries=changed_entries, symbols=())
        problems += reference_problems(changed_entries_alone, demo_names=set(dictionary.demos))
        return dictionary, problems

    def _draft_translations(self, dictionary: Dictionary) -> None:
        """Make a draft of each translated entry that has no original, and undo that once it has one.

        New drafts are made only if the original language was ever imported with `--draft`.
        """
        original_keys = _current_and_former_keys(dictionary)
        adds_drafts = self._was_original_imported_with_draft_option()
        if self._imports_into_original:
            # The original's entries may have changed, which affects every translation.
            for translation_folder in self._imported_translation_folders():
                self._update_drafts_in(translation_folder, original_keys, adds_drafts)
        else:
            # Only the translation that we import into is affected, and `_entry_folder` holds its entries.
            self._entry_folder.update_translation_drafts(original_keys, adds_drafts)

    def _was_original_imported_with_draft_option(self) -> bool:
        """Return whether any import into the original language, including this one, has had `--draft`."""
        if self._imports_into_original:
            return self.writer.record.has_had_drafts
        original_folder = layout.ENTRIES
        records_by_folder = import_record.read_records(self.writer.root)
        return records_by_folder[original_folder].has_had_drafts

    def _imported_translation_folders(self) -> list[str]:
        """Return the folder of each translation that LaTeX has been imported into."""
        original_folder = layout.ENTRIES
        records_by_folder = import_record.read_records(self.writer.root)
        return [
            folder
            for folder, record in records_by_folder.items()
            if folder != original_folder and record.imports
        ]

    def _update_drafts_in(
        self, translation_folder: str, original_keys: Container[str], adds_drafts: bool
    ) -> None:
        """Add and remove the `draft` lines of a translation, after an import into the original language."""
        original_writer = self.writer
        translation_writer = ImportWriter(
            original_writer.root, translation_folder, original_writer.is_dry_run
        )
        # A writer logs each change under one of its folder's imports. Here it does not matter which.
        any_import = translation_writer.record.imports[0]
        translation_writer.begin(any_import)

        entry_folder = EntryFolder(translation_writer, self._demo_settings.folder, as_drafts=False)
        entry_folder.update_translation_drafts(original_keys, adds_drafts)
        translation_writer.save()

        original_writer.notes += translation_writer.notes
        original_writer.merge_problems += translation_writer.merge_problems


def _commands_in(texts: Iterable[Prose], macros: Mapping[str, Macro]) -> set[str]:
    """Return the names of the commands that the formulas of some texts use, directly or through macros."""
    formulas: list[str] = []
    for prose in texts:
        formulas += [reference.token.content for reference in prose.find("math")]
    all_formulas = " ".join(formulas)

    commands = set(COMMAND.findall(all_formulas))
    for macro in used_macros(all_formulas, macros):
        commands.update(COMMAND.findall(macro.body))
    return commands


def _macros_by_name(tex: str) -> dict[str, Macro]:
    """Return the macros that the text of a `macros.tex` defines, and ignore any mistakes in it."""
    return {macro.name: macro for macro in parse_macros(tex, problems=[])}


def _with_keys_of_originals(
    keys_by_label: Mapping[str, str], originals: Mapping[str, Entry]
) -> dict[str, str]:
    """Return `keys_by_label` with each key replaced by that of the original entry that it means, if any.

    A translation's LaTeX may have a key in another letter case, or one that the original has since renamed.
    """
    key_by_casefolded_alias = _key_by_casefolded_alias(originals, translated_keys=keys_by_label.values())
    return {label: key_by_casefolded_alias.get(key.casefold(), key) for label, key in keys_by_label.items()}


def _key_by_casefolded_alias(
    originals: Mapping[str, Entry], translated_keys: Iterable[str]
) -> dict[str, str]:
    """Return the key of each original entry, under each casefolded key that its translation may have.

    An entry `GD` with the former key `descent` gives `{"descent": "GD", "gd": "GD"}`.
    """
    casefolded_translated_keys = {key.casefold() for key in translated_keys}
    key_by_alias = {}
    for key, entry in originals.items():
        is_translated_under_current_key = key.casefold() in casefolded_translated_keys
        if is_translated_under_current_key:
            # A former key must not lead to the entry as well, or the entry could get two translations.
            aliases = [key]
        else:
            aliases = [*entry.former_keys, key]
        for alias in aliases:
            key_by_alias[alias.casefold()] = key
    return key_by_alias


def _current_and_former_keys(dictionary: Dictionary) -> set[str]:
    """Return every key that an entry of the dictionary has or once had."""
    keys = set(dictionary.names.keys())
    for entry in dictionary.entries.values():
        keys.update(entry.former_keys)
    return keys

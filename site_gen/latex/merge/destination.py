"""The language of the dictionary that an import writes into, and what it holds already."""

import os
import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from site_gen import layout
from site_gen.latex.convert.entries import ImportedEntry, as_source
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
from site_gen.read.model import Dictionary
from site_gen.read.prose.parsed import Prose
from site_gen.read.prose.references import dangling
from site_gen.tex.macros import COMMAND, Macro, parse_macros

_reader = lru_cache(maxsize=1)(Reader)  # Under `serve`, an import then parses only the edited files.


class ImportDestination:
    """The folder of one language that an import writes into, and what it held before."""

    def __init__(self, writer: ImportWriter, as_drafts: bool) -> None:
        self.writer = writer
        self._demos = settings_in(writer.root).demos
        self._entries = EntryFolder(writer, self._demos.folder, as_drafts)
        self._reader = _reader(writer.root)
        self._original, _ = self._reader.read(self._demos, with_drafts=True, resolves=False)
        self._is_original = writer.folder == layout.ENTRIES
        self._before = self._own_language(self._original)
        self._symbols = layout.symbols_of(writer.folder)
        self._macros = SharedFile.read(writer, f"{writer.folder}/macros.tex")
        self._references = SharedFile.read(writer, f"{writer.folder}/references.bib")
        self._in_use: set[str] = set()  # The commands that the dictionary's other formulas use.
        self.works = set(self._before.works)

    def _own_language(self, dictionary: Dictionary) -> Dictionary:
        """Return the translation that the import writes into, or the original if there is none."""
        return dictionary.translations.get(posixpath.basename(self.writer.folder), dictionary)

    def keys(self, assigned: Mapping[str, str]) -> dict[str, str]:
        """Return the entry keys that links can refer to, keyed by label.

        Existing entries are keyed by their own key. A translation's entries and links take the key that
        their original has now.
        """
        originals = {} if self._is_original else self._original.entries
        former: dict[str, str] = {}  # The key that an original has now, keyed by each of its former keys.
        current: dict[str, str] = {}  # The key that a translated entry takes, keyed by its casefolded own.
        # A key that the translation defines itself is not free for another of its entries.
        taken = {key.casefold() for key in assigned.values()}
        for key, entry in originals.items():
            for former_key in entry.former_keys:
                former[str(former_key)] = key
                if key.casefold() not in taken:
                    current[former_key.casefold()] = key
            current[key.casefold()] = key
        imported = {label: current.get(key.casefold(), key) for label, key in assigned.items()}
        leaving = self._entries.keys_among(self.writer.owned)
        staying = [*originals, *(self._before.own_entries.keys() - leaving)]
        return former | {key: key for key in staying} | imported

    def formulas(
        self, macros: Mapping[str, Macro], units: Mapping[str, Macro], keys: Collection[str]
    ) -> Formulas:
        """Return the `Formulas` for the imported macros, taking the dictionary's macros into account.

        No imported macro changes one of the dictionary's own formulas, nor the other way round.
        """
        file = self._macros
        inherited = [] if self._is_original else parse_macros(self._original.macros, [])
        in_file = {macro.name: macro for macro in parse_macros(file.text, [])}
        present = {macro.name: macro for macro in inherited} | in_file
        self._in_use = _commands_in(self._other_texts(keys), present)
        owned_by_others = self.writer.owned_by_others()
        imported_before = {
            name for name in self.writer.items(file.name) if f"{file.name}#{name}" not in owned_by_others
        }

        # A macro whose name is taken, by a definition or a use of someone else's, is written out instead.
        taken = set()
        for name, macro in macros.items():
            is_same = name in present and present[name].definition == macro.definition
            is_someone_elses = name in self._in_use or name in in_file
            if is_someone_elses and not is_same and name not in imported_before:
                taken.add(name)

        untouched = set()
        for name in imported_before & in_file.keys():
            if self.writer.has(file.name, in_file[name].definition.encode(), name):
                untouched.add(name)
        edited = in_file.keys() - untouched
        leaving = {name for name in untouched if f"{file.name}#{name}" in self.writer.owned} - self._in_use
        arriving = macros.keys() - taken - edited
        kept = [macro for name, macro in present.items() if name not in leaving and name not in arriving]
        return Formulas(macros, units, kept, taken)

    def _other_texts(self, keys: Collection[str]) -> Iterator[Prose]:
        """Yield each text of this language, except those that the import is about to write."""
        names = self.writer.owned | set(map(self._entries.name, keys))
        skipped: set[int] = set()
        for key, entry in self._before.own_entries.items():
            if self._entries.name(key) in names:
                skipped.update(map(id, [*entry.labels(), entry.description, entry.abstract]))
        are_symbols_imported = self.writer.is_untouched(self._symbols)
        for prose in self._before.texts():
            path = prose.text.place.path
            is_in_language = self._is_original or path.startswith(f"{self.writer.folder}/")
            is_imported_symbol = are_symbols_imported and path == self._symbols
            if is_in_language and id(prose) not in skipped and not is_imported_symbol:
                yield prose

    def write(
        self,
        entries: Sequence[ImportedEntry],
        symbols: Sequence[ImportedSymbol],
        macros: Sequence[Macro],
        records: Mapping[str, str],
    ) -> list[Problem]:
        """Merge everything into the dictionary, delete unused imported figures, and return the problems.

        An entry that would not build is written again as LaTeX source.
        """
        merge_macros(self._macros, macros, self._in_use)
        merge_records(self._references, records)
        try:
            merge_symbols(self.writer, self._symbols, symbols)
        except Problems as failure:
            self.writer.unmerged += failure.problems
        self._entries.update(entries)

        entry_at = {self._entries.path(entry.key): entry for entry in entries}
        given_up = self.writer.owned - self.writer.owns
        old_figures = {path for path in given_up if path.startswith(f"{self.writer.folder}/figures/")}
        is_local = not old_figures and self._has_only_edited(entry_at)
        dictionary, read_problems = self._read_again(is_local)
        problems = self._entries.problems
        for problem in read_problems:
            entry = entry_at.get(problem.place.path)
            if entry and self._entries.is_from_latex(entry, problem.place):
                del entry_at[problem.place.path]  # An entry with several problems is written only once.
                self._entries.write(as_source(entry))
                problems.append(
                    Problem(entry.term.source.place, f"this entry stays as source: {problem.message}")
                )
        self._draft_translations(dictionary)
        self._delete_unused(old_figures, dictionary, has_unread_files=bool(read_problems))
        return problems

    def definitions(
        self, entries: Iterable[ImportedEntry], symbols: Iterable[ImportedSymbol], home: Path
    ) -> dict[str, dict[str, tuple[int, int]]]:
        """Return `Import.definitions` for these entries and symbols, with paths that start at `home`."""
        sources = {self._entries.name(entry.key): entry.term.source for entry in entries}
        for symbol in symbols:
            _, _, meaning = symbol.row
            sources[import_record.symbol_name(self._symbols, symbol.symbol, symbol.meaning)] = meaning
        by_file: dict[str, dict[str, tuple[int, int]]] = {}
        for name, source in sources.items():
            if not source.place.path:
                continue  # A row may lack its meaning.
            end = source.place_of(len(source.text.rstrip()))
            in_file = by_file.setdefault(os.path.relpath(source.place.path, home), {})
            in_file[name] = source.place.line, end.line
        return by_file

    def _delete_unused(self, figures: set[str], dictionary: Dictionary, has_unread_files: bool) -> None:
        """Delete those of these imported figures that no text shows and nobody has edited."""
        unused = set(figures)
        for language in (dictionary, *dictionary.translations.values()):
            unused -= {f"{self.writer.folder}/figures/{path}" for path in language.figures}
        for path in unused:
            if has_unread_files:  # A file that could not be read may still use the figure.
                self.writer.owns.add(path)
            elif self.writer.is_untouched(path):
                self.writer.delete(path)

    def _has_only_edited(self, entry_at: Mapping[str, ImportedEntry]) -> bool:
        """Return whether the import has changed nothing but files of entries that were there before."""
        keys_before = self._entries.keys_among(self.writer.owned)
        keys_now = {entry.key for entry in entry_at.values()}
        return self.writer.changed <= entry_at.keys() and keys_now == keys_before

    def _read_again(self, is_local: bool) -> tuple[Dictionary, list[Problem]]:
        """Return the dictionary and its problems. With `is_local`, only changed entries' prose is checked."""
        dictionary, problems = self._reader.read(self._demos, with_drafts=True, resolves=not is_local)
        if is_local:
            language = self._own_language(dictionary)
            changed = {
                key: entry
                for key, entry in language.entries.items()
                if entry.place.path in self.writer.changed
            }
            problems += dangling(replace(language, entries=changed, symbols=()), set(dictionary.demos))
        return dictionary, problems

    def _draft_translations(self, dictionary: Dictionary) -> None:
        """Keep translations without an original unpublished if the original was imported as drafts."""
        writer = self.writer
        records = import_record.records(writer.root)
        original_keys = dictionary.names.keys()
        for entry in dictionary.entries.values():
            original_keys.update(entry.former_keys)
        if not self._is_original:
            self._entries.draft_those_without_original(original_keys, records[layout.ENTRIES].has_had_drafts)
            return
        for folder, record in records.items():
            if folder == writer.folder or not record.imports:
                continue
            other = ImportWriter(writer.root, folder, writer.is_trial)
            # The journal needs an import to attribute the changes to, and any of this folder will do.
            other.begin(other.record.imports[0])
            translated = EntryFolder(other, self._demos.folder, as_drafts=False)
            translated.draft_those_without_original(original_keys, writer.record.has_had_drafts)
            other.save()
            writer.notes += other.notes
            writer.unmerged += other.unmerged


def _commands_in(texts: Iterable[Prose], macros: Mapping[str, Macro]) -> set[str]:
    """Return the names of the commands that the formulas of some texts use, directly or through macros."""
    formulas: list[str] = []
    for prose in texts:
        formulas += [reference.token.content for reference in prose.find("math")]
    tex = " ".join(formulas)
    commands = set(COMMAND.findall(tex))
    for macro in used_macros(tex, macros):
        commands.update(COMMAND.findall(macro.body))
    return commands

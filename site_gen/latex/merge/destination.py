"""The language of the dictionary that an import writes into, and what it holds already."""

import posixpath
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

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
        self._demos = settings_in(writer.root).demos
        self.writer, self._entries = writer, EntryFolder(writer, self._demos.folder, as_drafts)
        self._reader = _reader(writer.root)
        self._original, _ = self._reader.read(self._demos, with_drafts=True, resolves=False)
        self._is_original = writer.folder == layout.ENTRIES
        self._before = self._original.translations.get(posixpath.basename(writer.folder), self._original)
        self._symbols = layout.symbols_of(writer.folder)
        self._macros = SharedFile.read(writer, f"{writer.folder}/macros.tex")
        self._references = SharedFile.read(writer, f"{writer.folder}/references.bib")
        self._in_use: set[str] = set()
        self.works = set(self._before.works)

    def keys(self, assigned: Mapping[str, str]) -> dict[str, str]:
        """Return the entry keys that links can refer to, keyed by label.

        Existing entries are keyed by their own key. A translation's entries and links take the key that
        their original has now.
        """
        entries = {} if self._is_original else self._original.entries
        current = {name.casefold(): key for key, e in entries.items() for name in (*e.former_keys, key)}
        # A key that the translation defines itself is not free for another of its entries.
        taken = {key.casefold() for key in assigned.values()}
        current = {
            name: key
            for name, key in current.items()
            if name == key.casefold() or key.casefold() not in taken
        }
        own = {label: current.get(key.casefold(), key) for label, key in assigned.items()}
        leaving = self._entries.keys_among(self.writer.owned)
        former = {str(name): key for key, entry in entries.items() for name in entry.former_keys}
        return former | {key: key for key in [*entries, *(self._before.own_entries.keys() - leaving)]} | own

    def formulas(
        self, macros: Mapping[str, Macro], units: Mapping[str, Macro], keys: Collection[str]
    ) -> Formulas:
        """Return the `Formulas` for the imported macros, taking the dictionary's macros into account.

        No imported macro changes one of the dictionary's own formulas, nor the other way round.
        """
        file, recorded = self._macros, self.writer.items(self._macros.name)
        inherited = () if self._is_original else parse_macros(self._original.macros, [])
        in_file = {macro.name: macro for macro in parse_macros(file.text, [])}
        present = {macro.name: macro for macro in inherited} | in_file
        tex = " ".join(
            reference.token.content for prose in self._other_texts(keys) for reference in prose.find("math")
        )
        bodies = (macro.body for macro in used_macros(tex, present))
        self._in_use = {name for text in (tex, *bodies) for name in COMMAND.findall(text)}
        others = self.writer.owned_by_others()
        ours = {name for name in recorded if f"{file.name}#{name}" not in others}
        # A macro whose name is taken, by a definition or a use of someone else's, is written out instead.
        taken = {
            name
            for name, macro in macros.items()
            if name not in ours
            and (name not in present or present[name].definition != macro.definition)
            and (name in self._in_use or name in in_file)
        }
        untouched = {
            name
            for name in ours & in_file.keys()
            if self.writer.has(file.name, in_file[name].definition.encode(), name)
        }
        leaving = {name for name in untouched if f"{file.name}#{name}" in self.writer.owned} - self._in_use
        replaced = leaving | (macros.keys() - taken - (in_file.keys() - untouched))
        return Formulas(
            macros, units, [macro for name, macro in present.items() if name not in replaced], taken
        )

    def _other_texts(self, keys: Collection[str]) -> Iterator[Prose]:
        """Yield each text of this language, except those that the import is about to write."""
        names = self.writer.owned | set(map(self._entries.name, keys))
        imported = [
            entry for key, entry in self._before.own_entries.items() if self._entries.name(key) in names
        ]
        skipped = {
            id(prose) for entry in imported for prose in (*entry.labels(), entry.description, entry.abstract)
        }
        symbols = self._symbols if self.writer.is_untouched(self._symbols) else None
        for prose in self._before.texts():
            path = prose.text.place.path
            is_here = self._is_original or path.startswith(f"{self.writer.folder}/")
            if is_here and id(prose) not in skipped and path != symbols:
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

        written = {self._entries.path(entry.key): entry for entry in entries}
        figures = f"{self.writer.folder}/figures/"
        unused = {path for path in self.writer.owned - self.writer.owns if path.startswith(figures)}
        dictionary, read_problems = self._read_again(is_local=not unused and self._has_only_edited(written))
        problems = self._entries.problems
        for problem in read_problems:
            entry = written.get(problem.place.path)
            if entry and self._entries.is_from_latex(entry, problem.place):
                self._entries.write(as_source(written.pop(problem.place.path)))
                problems.append(
                    Problem(entry.term.source.place, f"this entry stays as source: {problem.message}")
                )
        self._draft_translations(dictionary)
        languages = (dictionary, *dictionary.translations.values())
        for path in unused - {figures + path for language in languages for path in language.figures}:
            if read_problems:  # A file that could not be read may still use the figure.
                self.writer.owns.add(path)
            elif self.writer.is_untouched(path):
                self.writer.delete(path)
        return problems

    def _has_only_edited(self, written: Mapping[str, ImportedEntry]) -> bool:
        """Return whether the import has changed nothing but files of entries that were there before."""
        keys = self._entries.keys_among(self.writer.owned)
        return self.writer.changed <= written.keys() and keys == {entry.key for entry in written.values()}

    def _read_again(self, is_local: bool) -> tuple[Dictionary, list[Problem]]:
        """Return the dictionary and its problems. With `is_local`, only changed entries' prose is checked."""
        dictionary, problems = self._reader.read(self._demos, with_drafts=True, resolves=not is_local)
        if is_local:
            language = dictionary.translations.get(posixpath.basename(self.writer.folder), dictionary)
            changed = {key: e for key, e in language.entries.items() if e.place.path in self.writer.changed}
            problems += dangling(replace(language, entries=changed, symbols=()), set(dictionary.demos))
        return dictionary, problems

    def _draft_translations(self, dictionary: Dictionary) -> None:
        """Keep translations without an original unpublished if the original was imported as drafts."""
        writer, found = self.writer, import_record.records(self.writer.root)
        original = writer.record if self._is_original else found[layout.ENTRIES]
        former = (key for entry in dictionary.entries.values() for key in entry.former_keys)
        keys = {*dictionary.names.keys(), *former}
        if not self._is_original:
            self._entries.draft_those_without_original(keys, original.has_had_drafts)
            return
        for folder in (name for name, record in found.items() if name != writer.folder and record.imports):
            other = ImportWriter(writer.root, folder, writer.is_trial)
            other.begin(other.record.imports[0])
            translated = EntryFolder(other, self._demos.folder, as_drafts=False)
            translated.draft_those_without_original(keys, original.has_had_drafts)
            other.save()
            writer.notes += other.notes
            writer.unmerged += other.unmerged

"""The dictionary that an import writes into, and what it holds already."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from site_gen import layout
from site_gen.latex.entries import Entry, as_source
from site_gen.latex.entry_file import entry_yaml
from site_gen.latex.expansion import used_macros
from site_gen.latex.formulas import Formulas
from site_gen.latex.ledger import Ledger
from site_gen.latex.shared_files import MacroFile, ReferenceFile
from site_gen.limits import Limits
from site_gen.problems import Problem
from site_gen.read.dictionary import read_dictionary
from site_gen.read.files import composed, relative
from site_gen.read.macros import COMMAND, Macro


class Destination:
    def __init__(self, root: Path) -> None:
        self.root, self.ledger = root, Ledger(root)
        self._before, _ = read_dictionary(root, Limits())
        self._macros, self._references = MacroFile(self.ledger), ReferenceFile(self.ledger)
        self.keys = {key: key for key in self._before.entries}
        self.works = set(self._before.works)
        # Also the files that do not parse, and those that were moved to a subfolder.
        self._paths = {composed(f.stem).casefold(): relative(root, f) for f in layout.entry_files(root)}

    def formulas(self, macros: Mapping[str, Macro], keys: Iterable[str]) -> Formulas:
        """No imported macro changes a formula of the dictionary's own, nor the other way round."""
        file, imported = self._macros, set(keys)
        own = (entry.description for key, entry in self._before.entries.items() if key not in imported)
        tex = " ".join(mark.token.content for text in own for mark in text.find("math"))
        bodies = (macro.body for macro in used_macros(tex, {macro.name: macro for macro in file.macros}))
        in_use = {name for text in (tex, *bodies) for name in COMMAND.findall(text)}
        taken = {
            name
            for name, macro in macros.items()
            if file.items.get(name) != macro.definition and (name in in_use or file.is_own(name))
        }
        replaced = {name for name in macros.keys() - taken if file.is_replaceable(name)}
        return Formulas(macros, [macro for macro in file.macros if macro.name not in replaced], taken)

    def write(
        self, entries: Sequence[Entry], macros: Sequence[Macro], records: Mapping[str, str]
    ) -> list[Problem]:
        """Write all, and then as source each entry that would not build."""
        self._macros.merge({macro.name: macro.definition for macro in macros})
        self._references.merge(records)
        written = {self._path(entry): entry for entry in entries if self._write(entry)}
        problems = []
        for fault in read_dictionary(self.root, Limits())[1]:
            if entry := written.get(fault.place.path):
                self._write(as_source(entry))
                problems.append(
                    Problem(entry.term.source.place, f"this entry stays as source: {fault.message}")
                )
        return problems

    def _path(self, entry: Entry) -> str:
        return self._paths.get(entry.key.casefold(), f"{layout.ENTRIES}/{entry.key}.yaml")

    def _write(self, entry: Entry) -> bool:
        return self.ledger.write(
            self._path(entry), entry_yaml(entry).encode(), f"{layout.ENTRIES}/{entry.key}.yaml"
        )

"""`macros.tex` and `references.bib`, which an import shares with people and with other imports."""

import re
from collections.abc import Mapping

from site_gen import layout
from site_gen.latex.folders import read_text
from site_gen.latex.ledger import Ledger
from site_gen.read.bibliography import records
from site_gen.read.macros import parse_macros

RECORD_KEY = re.compile(r"\s*@\s*(?!(?:string|comment|preamble)\b)\w+\s*[{(]\s*([^\s,]+)\s*,", re.I)


class SharedFile:
    """A file of named items. Only an item that is as an import wrote it is ever replaced."""

    def __init__(self, ledger: Ledger, path: str, separator: str) -> None:
        self.ledger, self.path, self.separator = ledger, path, separator
        file = ledger.root / path
        self.text = read_text(file) if file.is_file() else ""
        self.items: dict[str, str] = {}

    def is_own(self, name: str) -> bool:
        """Whether the dictionary has an item of this name that no import wrote."""
        return name in self.items and f"{self.path}#{name}" not in self.ledger

    def is_replaceable(self, name: str) -> bool:
        item = self.items.get(name, "")
        return self.ledger.has(f"{self.path}#{name}", item.encode()) and item in self.text

    def merge(self, items: Mapping[str, str]) -> None:
        text, added, edited = self.text, [], []
        for name, item in items.items():
            if name not in self.items:
                added.append(item)
            elif self.is_replaceable(name):
                text = item.join(text.rsplit(self.items[name], 1))
            else:
                if item != self.items[name]:
                    edited.append(name)
                continue
            self.ledger.note(f"{self.path}#{name}", item.encode())
        if added:
            text = self.separator.join(filter(None, [text.rstrip("\n"), *added])) + "\n"
        if text != self.text:
            self.ledger.replace(self.path, text.encode())
        if edited:
            self.ledger.left.append(f"{self.path} ({', '.join(edited)})")


class MacroFile(SharedFile):
    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger, layout.MACROS, "\n")
        self.macros = parse_macros(self.text, [])
        self.items = {macro.name: macro.definition for macro in self.macros}


class ReferenceFile(SharedFile):
    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger, layout.REFERENCES, "\n\n")
        heads = (RECORD_KEY.match(record) for _, record in records(self.text))
        self.items = {head[1].lower(): head.string.strip() for head in heads if head}

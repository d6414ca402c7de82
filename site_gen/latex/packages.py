"""The authors' own packages and classes, which are written in more of TeX than a document is."""

import re
from pathlib import Path

from site_gen.latex.document import Document
from site_gen.latex.folders import read_source, shown
from site_gen.latex.source import AT, Source
from site_gen.latex.symbols import SYMBOLS

PLAINER = {
    r"\gdef": r"\def",
    r"\newrobustcmd": r"\newcommand",
    r"\DeclareDocumentCommand": r"\NewDocumentCommand",
}


def read_package(file: Path, encoding: str) -> Source:
    source = read_source(file, encoding)
    return source.rewritten(
        re.sub(
            r"\\(?:[a-zA-Z@]+|.)", lambda name: PLAINER.get(name[0], name[0].replace("@", AT)), source.text
        )
    )


def settle_package(document: Document, file: Path) -> None:
    r"""What a class does with LaTeX's inner commands, as for `\small`, shapes only the printed page."""
    document.packages.append(file)
    for name in SYMBOLS.keys() & document.macros.keys():
        if AT in document.macros[name].body:
            del document.macros[name]
    document.preamble[:] = [s for s in document.preamble if s.place.path != shown(file) or AT not in s.text]

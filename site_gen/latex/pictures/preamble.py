"""The sources' preamble as a format, so that each picture need not load TikZ again."""

import re
from collections.abc import Iterator
from pathlib import Path

from site_gen.latex.pictures.engine import Engine, PictureError
from site_gen.latex.scan.document import LatexDocument
from site_gen.latex.scan.packages import is_class
from site_gen.latex.scan.source import ABSENT, Source
from site_gen.problems import Problem

PACKAGE = re.compile(r"\\usepackage\[(?P<options>.*)\]\{(?P<name>.*)\}")
DRIVERS = re.compile(r"\b(?:pdftex|dvips|dvipdfmx|xetex|luatex)\b")
# Packages for whole documents or for other engines. `page.py` stands in for what pictures use of them.
NOT_FOR_PICTURES = {
    *("glossaries", "glossaries-extra", "hyperref", "bookmark", "breakurl", "cleveref", "geometry"),
    *("biblatex", "natbib", "cite", "imakeidx", "makeidx", "tocbibind", "microtype", "minted"),
    *("inputenc", "fontspec", "polyglossia", "unicode-math", "xltxtra", "xunicode", "xgreek", "luainputenc"),
}
# What a file of entries takes for granted when it is imported without its main file.
USUAL = (
    *(rf"\usepackage{{{name}}}" for name in ("amsmath", "amssymb", "bm", "graphicx", "tikz", "pgfplots")),
    r"\usetikzlibrary{arrows.meta,babel,calc,fit,patterns,positioning,shapes}",
)
# A package whose fonts are missing would load, and then fail each picture.
TRY_FONTS = r"\setbox0\hbox{\rmfamily\sffamily\ttfamily}"


def statements(document: LatexDocument) -> list[Source]:
    """Return the preamble for pictures: the usable packages, the `USUAL` ones, then the other statements."""
    packages, others = {}, []
    for statement in document.preamble:
        if not (package := PACKAGE.fullmatch(statement.text)):
            others.append(statement)
        elif package["name"] not in NOT_FOR_PICTURES:
            options = DRIVERS.sub("", package["options"])
            tex = rf"\usepackage[{options}]{{{package['name']}}}{TRY_FONTS}"
            packages[tex] = statement.rewritten(tex)
    return [*packages.values(), *map(ABSENT.rewritten, USUAL), *others]


def make_format(engine: Engine, document: LatexDocument, notes: list[Problem]) -> Path:
    """Compile the preamble to a TeX format file, and return its path.

    A statement that fails is left out, and gets a note unless it comes from a class or from `USUAL`.
    """
    chosen = statements(document)
    while True:
        engine.write(engine.temp_dir / "preamble.tex", "\n".join(_lines(document, chosen)))
        try:
            engine.latex(engine.temp_dir, "preamble", "-ini", "&latex", "preamble.tex")
            return engine.temp_dir / "preamble.fmt"
        except PictureError as failure:
            reached = re.findall(r"^statement (\d+)$", failure.log, re.M)
            if not reached:
                raise
            culprit = chosen.pop(int(reached[-1]))
            is_usual = culprit.place == ABSENT.place
            if not is_usual and not is_class(culprit.place):
                notes.append(Problem(culprit.place, _explained(culprit, failure)))


def _lines(document: LatexDocument, chosen: list[Source]) -> Iterator[str]:
    """Yield the lines of the preamble file.

    Each statement logs its number, so that a failure can be traced.
    """
    yield rf"\def\pgfsysdriver{{pgfsys-dvisvgm.def}}\documentclass[dvisvgm,{document.font_size}]{{article}}"
    for number, statement in enumerate(chosen):
        yield rf"\typeout{{statement {number}}}{statement.tex}"
    yield r"\dump"


def _explained(statement: Source, failure: PictureError) -> str:
    """Return the message for a preamble statement that failed."""
    if not (package := PACKAGE.match(statement.text.removesuffix(TRY_FONTS))):
        return f"pictures are drawn without this line: {failure}"
    if package["name"] == "babel" and "Unknown option" in str(failure):
        return "babel lacks a language (on Debian, see texlive-lang-*); pictures are drawn without babel"
    is_missing = f"{package['name']}.sty' not found" in str(failure)
    reason = "is not installed" if is_missing else f"does not load ({failure})"
    return f"the package {package['name']} {reason}; pictures are drawn without it"

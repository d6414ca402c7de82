"""The sources' preamble as a format, so that each picture need not load TikZ again."""

import re
from collections.abc import Iterator
from pathlib import Path

from site_gen.latex.pictures.engine import Engine, PictureError
from site_gen.latex.scan.document import LatexDocument
from site_gen.latex.scan.packages import is_class
from site_gen.latex.scan.source import ABSENT, Source
from site_gen.problems import Problem

# This matches `\usepackage[T1]{fontenc}` and `\usepackage[]{bm}`.
USEPACKAGE = re.compile(r"\\usepackage\[(?P<options>.*)\]\{(?P<name>.*)\}")
# This matches the line `statement 3`, which the preamble writes to the log before it runs that statement.
LOGGED_STATEMENT_NUMBER = re.compile(r"^statement (\d+)$", re.M)
# This matches an option such as `pdftex`, which would select another output driver than dvisvgm.
DRIVER_OPTION = re.compile(r"\b(?:pdftex|dvips|dvipdfmx|xetex|luatex)\b")
# Packages for whole documents or for other engines. `page.py` stands in for what pictures use of them.
NOT_FOR_PICTURES = {
    *("glossaries", "glossaries-extra", "hyperref", "bookmark", "breakurl", "cleveref", "geometry"),
    *("biblatex", "natbib", "cite", "imakeidx", "makeidx", "tocbibind", "microtype", "minted"),
    *("inputenc", "fontspec", "polyglossia", "unicode-math", "xltxtra", "xunicode", "xgreek", "luainputenc"),
}
# What a file of entries takes for granted when it is imported without its main file.
DEFAULT_STATEMENTS = (
    *(rf"\usepackage{{{name}}}" for name in ("amsmath", "amssymb", "bm", "graphicx", "tikz", "pgfplots")),
    r"\usetikzlibrary{arrows.meta,babel,calc,fit,patterns,positioning,shapes}",
)
# A package whose fonts are missing would load, and then fail each picture.
TRY_FONTS = r"\setbox0\hbox{\rmfamily\sffamily\ttfamily}"


def picture_preamble(document: LatexDocument) -> list[Source]:
    """Return the statements of the pictures' preamble: the usable packages, the defaults, then the rest."""
    package_by_tex = {}  # A package that is loaded twice in the same way counts once.
    other_statements = []
    for statement in document.preamble:
        package = USEPACKAGE.fullmatch(statement.text)
        if not package:
            other_statements.append(statement)
        elif package["name"] not in NOT_FOR_PICTURES:
            options = DRIVER_OPTION.sub("", package["options"])
            tex = rf"\usepackage[{options}]{{{package['name']}}}{TRY_FONTS}"
            package_by_tex[tex] = statement.rewritten(tex)
    default_statements = [Source(tex, ABSENT.place) for tex in DEFAULT_STATEMENTS]
    return [*package_by_tex.values(), *default_statements, *other_statements]


def make_format(engine: Engine, document: LatexDocument, notes: list[Problem]) -> Path:
    """Compile the preamble to a TeX format file, and return its path.

    A statement that fails is left out, and gets a note unless it comes from a class or is a default.
    """
    statements = picture_preamble(document)
    while True:
        preamble = "\n".join(_preamble_lines(document, statements))
        engine.write(engine.temp_dir / "preamble.tex", preamble)
        try:
            # With -ini and &latex, TeX starts from LaTeX's own format and can dump a new one.
            engine.run_latex(engine.temp_dir, "preamble", "-ini", "&latex", "preamble.tex")
            return engine.temp_dir / "preamble.fmt"
        except PictureError as failure:
            logged_numbers = LOGGED_STATEMENT_NUMBER.findall(failure.log)
            if not logged_numbers:  # TeX has failed before the first statement.
                raise
            failed_statement = statements.pop(int(logged_numbers[-1]))
            is_default = failed_statement.place == ABSENT.place
            if not is_default and not is_class(failed_statement.place):
                notes.append(Problem(failed_statement.place, _failure_message(failed_statement, failure)))


def _preamble_lines(document: LatexDocument, statements: list[Source]) -> Iterator[str]:
    """Yield the lines of the preamble file.

    Each statement logs its number, so that a failure can be traced.
    """
    yield rf"\def\pgfsysdriver{{pgfsys-dvisvgm.def}}\documentclass[dvisvgm,{document.font_size}]{{article}}"
    for number, statement in enumerate(statements):
        yield rf"\typeout{{statement {number}}}{statement.tex}"
    yield r"\dump"


def _failure_message(statement: Source, failure: PictureError) -> str:
    """Return the message for a preamble statement that failed."""
    package = USEPACKAGE.match(statement.text.removesuffix(TRY_FONTS))
    if not package:
        return f"pictures are drawn without this line: {failure}"

    name = package["name"]
    if name == "babel" and "Unknown option" in str(failure):
        return "babel lacks a language (on Debian, see texlive-lang-*); pictures are drawn without babel"
    is_missing = f"{name}.sty' not found" in str(failure)
    reason = "is not installed" if is_missing else f"does not load ({failure})"
    return f"the package {name} {reason}; pictures are drawn without it"

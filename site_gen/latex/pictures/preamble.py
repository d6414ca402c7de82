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
PLACE_OF_DEFAULTS = ABSENT.place  # The default statements stand in no file.
# This follows each package and loads the fonts, since missing ones would otherwise fail only in each picture.
FONT_CHECK = r"\setbox0\hbox{\rmfamily\sffamily\ttfamily}"


def picture_preamble(document: LatexDocument) -> list[Source]:
    """Return the statements of the pictures' preamble: the usable packages, the defaults, then the rest."""
    package_by_tex = {}  # A package that is loaded twice in the same way counts once.
    other_statements = []
    for statement in document.preamble:
        package = USEPACKAGE.fullmatch(statement.text)
        if not package:
            other_statements.append(statement)
        elif package["name"] not in NOT_FOR_PICTURES:
            tex = _package_tex(package["name"], package["options"])
            package_by_tex[tex] = Source(tex, statement.place)
    default_statements = [Source(tex, PLACE_OF_DEFAULTS) for tex in DEFAULT_STATEMENTS]
    return [*package_by_tex.values(), *default_statements, *other_statements]


def _package_tex(name: str, options: str) -> str:
    """Return the TeX that loads a package for pictures, and fails at once if its fonts are missing."""
    # An option such as `pdftex` would select another output driver than dvisvgm.
    options_without_driver = DRIVER_OPTION.sub("", options)
    return rf"\usepackage[{options_without_driver}]{{{name}}}{FONT_CHECK}"


def make_format(engine: Engine, document: LatexDocument, notes: list[Problem]) -> Path:
    """Compile the preamble to a TeX format file, and return its path.

    After a failure, the preamble is compiled again without the statement that failed. The `notes` then name
    that statement, unless it comes from a document class or is one of the defaults.
    """
    statements = picture_preamble(document)
    while True:
        try:
            return _compile_format(engine, document, statements)
        except PictureError as failure:
            # Each statement logs its index before it runs, so the last index is that of the failed one.
            logged_indexes = LOGGED_STATEMENT_NUMBER.findall(failure.log)
            if not logged_indexes:  # TeX has failed before the first statement.
                raise
            failed_statement = statements.pop(int(logged_indexes[-1]))
            place = failed_statement.place
            if place != PLACE_OF_DEFAULTS and not is_class(place):
                notes.append(Problem(place, _failure_message(failed_statement, failure)))


def _compile_format(engine: Engine, document: LatexDocument, statements: list[Source]) -> Path:
    """Compile these statements to a TeX format file and return its path, or raise `PictureError`."""
    preamble = "\n".join(_preamble_lines(document, statements))
    engine.write(engine.temp_dir / "preamble.tex", preamble)
    # With -ini and &latex, TeX starts from LaTeX's own format and can dump a new one.
    engine.run_latex(engine.temp_dir, "preamble", "-ini", "&latex", "preamble.tex")
    return engine.temp_dir / "preamble.fmt"


def _preamble_lines(document: LatexDocument, statements: list[Source]) -> Iterator[str]:
    """Yield the lines of the preamble file.

    Each statement logs its number, so that a failure can be traced.
    """
    # This line makes TikZ and the other graphics packages write their output for dvisvgm.
    yield rf"\def\pgfsysdriver{{pgfsys-dvisvgm.def}}\documentclass[dvisvgm,{document.font_size}]{{article}}"
    for number, statement in enumerate(statements):
        yield rf"\typeout{{statement {number}}}{statement.text_without_comments}"
    yield r"\dump"  # TeX then saves its state as a format file.


def _failure_message(statement: Source, failure: PictureError) -> str:
    """Return the message for a preamble statement that failed."""
    tex = statement.text.removesuffix(FONT_CHECK)  # `_package_tex` has put this check after each package.
    package = USEPACKAGE.match(tex)
    if not package:
        return f"pictures are drawn without this line: {failure}"

    name = package["name"]
    if name == "babel" and "Unknown option" in str(failure):
        return "babel lacks a language (on Debian, see texlive-lang-*); pictures are drawn without babel"
    is_missing = f"{name}.sty' not found" in str(failure)
    reason = "is not installed" if is_missing else f"does not load ({failure})"
    return f"the package {name} {reason}; pictures are drawn without it"

"""Finds backslashes in YAML's double quotes that were meant as TeX, such as the one of `\\theta`."""

import re
from collections.abc import Iterator
from functools import cache

from site_gen.problems import Place, Problem
from site_gen.read.yaml.mistakes import QUOTING_ADVICE
from site_gen.read.yaml.text import Text
from site_gen.tex.delimiters import formula_at

# The following patterns are for the source of a text in double quotes.
# This matches `\\`, `\\(`, `\u00e9`, `\xE9`, `\theta`, `\"`, `$` and `$$`.
ESCAPE_OR_DOLLAR = re.compile(r"\\\\[][()]?|\\[uU][0-9a-fA-F]{4}|\\x[0-9A-F]{2}|\\[a-zA-Z]+|\\.|\$+", re.S)
CHARACTER_CODE = r"\\(?:[uU][0-9a-fA-F]{4}|x[0-9A-F]{2})"  # This matches `\u00e9` and `\xE9`.
# This matches `\\`, `\"`, `\/`, a backslash that ends a line, and a character code.
ESCAPE_THAT_IS_NEVER_TEX = re.compile(rf'\\[\\"/\r\n]|{CHARACTER_CODE}')
# This matches a backslash that ends a line, and the next indent.
ESCAPED_LINE_BREAK = re.compile(r"\\\r?\n *")
DOLLARS_ON_NEW_LINE = re.compile(rf"\\n(?:{ESCAPED_LINE_BREAK.pattern})?\$\$")  # This matches `\n$$`.
# Only a program, or a person who knows YAML's escapes, writes `\\theta` or one of the three above.
DELIBERATE_ESCAPE = re.compile(
    "|".join([r"\\\\[a-zA-Z]", CHARACTER_CODE, ESCAPED_LINE_BREAK.pattern, DOLLARS_ON_NEW_LINE.pattern])
)
# This matches the start of `\beta` or `\rho`. Hardly anyone means a backspace or a carriage return there.
RARE_ESCAPE_IN_WORD = re.compile(r"\\[abefv][a-zA-Z]|\\r[a-z]")
ENDS_WITH_DRIVE = re.compile(r"\W[A-Z]:\Z")  # This matches ` C:`, after which a Windows path goes on.
TEX_ROW_END = r"\\\\"  # This is TeX's `\\`, with each backslash escaped.
# These are TeX's `\(` and `\[`, and its `\)` and `\]`, with each backslash escaped.
OPENING_MATH_BRACKETS = (r"\\(", r"\\[")
CLOSING_MATH_BRACKETS = (r"\\)", r"\\]")
MATH_DELIMITERS = ("$", "$$", *OPENING_MATH_BRACKETS, *CLOSING_MATH_BRACKETS)
LOOK_BACK_LENGTH = 80  # Only this many characters before an escape are examined.


def problems_with_escapes(text: Text) -> Iterator[Problem]:
    r"""Yield a problem for each backslash that YAML reads as an escape but was not meant as one.

    In double quotes `\theta` is a tab and "heta", and `\nabla` a new line and "abla".
    """
    in_math = False
    author_knows_escapes = bool(DELIBERATE_ESCAPE.search(text.typed))
    for match in ESCAPE_OR_DOLLAR.finditer(text.typed):
        characters = match.group()
        if characters in MATH_DELIMITERS:
            in_math = _is_in_math_after(match, was_in_math=in_math)
        elif characters.startswith("\\") and _is_literal_backslash(match, in_math, author_knows_escapes):
            line_number = text.place.line + text.typed.count("\n", 0, match.start())
            message = f"in double quotes YAML garbles {characters}; {QUOTING_ADVICE}"
            yield Problem(Place(text.place.path, line_number), message)


def _is_in_math_after(delimiter: re.Match[str], was_in_math: bool) -> bool:
    """Return whether the text that follows one of the `MATH_DELIMITERS` is inside a formula."""
    characters = delimiter.group()
    if characters in OPENING_MATH_BRACKETS:
        return True
    if characters in CLOSING_MATH_BRACKETS:
        return False
    if was_in_math:  # The delimiter is `$` or `$$`, and closes the open formula.
        return False
    if characters == "$$":
        return True
    # A single dollar sign may belong to a price, which opens no formula.
    return bool(formula_at(delimiter.string, delimiter.start()))


def _is_literal_backslash(match: re.Match[str], in_math: bool, author_knows_escapes: bool) -> bool:
    r"""Return whether a backslash more likely starts a TeX command or a folder's name than a YAML escape.

    `match` is the backslash with the letters after it, such as `\theta`. `author_knows_escapes` says that
    the same text has an escape that is clearly deliberate.
    """
    escape = match.group()
    if ESCAPE_THAT_IS_NEVER_TEX.match(escape) or _is_meant_as_line_break(match, in_math):
        return False
    if _is_known_tex_command(escape):
        return True
    if in_math:
        return _looks_like_macro(escape, author_knows_escapes)
    return not author_knows_escapes and _looks_like_path_or_command(match)


def _looks_like_macro(escape: str, author_knows_escapes: bool) -> bool:
    """Return whether an unknown command in a formula is likely a macro of the dictionary, as most are."""
    is_deliberate_white_space = author_knows_escapes and _may_be_white_space(escape)
    return not is_deliberate_white_space


def _looks_like_path_or_command(escape: re.Match[str]) -> bool:
    r"""Return whether an escape outside a formula looks like part of `C:\temp`, or like a TeX command."""
    follows_drive_letter = ENDS_WITH_DRIVE.search(_text_before(escape))
    # Hardly anyone wants a control character before letters, so `\bfx` is no backspace followed by "fx".
    is_implausible_as_escape = RARE_ESCAPE_IN_WORD.match(escape.group())
    return bool(follows_drive_letter or is_implausible_as_escape)


def _is_meant_as_line_break(escape: re.Match[str], in_math: bool) -> bool:
    r"""Return whether an escape is a deliberate line break `\n`, rather than a TeX command such as `\nu`."""
    if not escape.group().startswith(r"\n"):
        return False
    if not in_math:
        return True
    # In a formula, a new line is plausible only after `$$` or after the end of a row, and only from an author
    # who also starts a line with `$$`.
    is_at_plausible_place = _text_before(escape).endswith(("$$", TEX_ROW_END))
    whole_text = escape.string
    return is_at_plausible_place and bool(DOLLARS_ON_NEW_LINE.search(whole_text))


def _is_known_tex_command(escape: str) -> bool:
    r"""Return whether an escape with the letters after it spells a TeX command, such as `\theta`."""
    name = escape.removeprefix("\\")
    # A name of one character proves nothing, since YAML's own `\r` and `\_` are TeX commands too.
    return len(name) > 1 and name in _tex_commands()


def _may_be_white_space(escape: str) -> bool:
    r"""Return whether an escape starts with YAML's line break, tab, no-break space (`\_`) or space.

    A carriage return counts only if no letters follow it, as in `\r\n`.
    """
    return escape.startswith((r"\n", r"\t", r"\_", "\\ ")) or escape == r"\r"


def _text_before(escape: re.Match[str]) -> str:
    """Return up to `LOOK_BACK_LENGTH` characters of the source that come before an escape."""
    start = max(escape.start() - LOOK_BACK_LENGTH, 0)
    source_before = escape.string[start : escape.start()]
    # YAML joins a line that ends in a backslash to the next, so that break is no part of the text.
    return ESCAPED_LINE_BREAK.sub("", source_before)


@cache
def _tex_commands() -> frozenset[str]:
    """Return the names of the TeX commands that pylatexenc knows."""
    from pylatexenc import latex2text, latexwalker  # The import is slow, and few files need it.

    names: frozenset[str] = frozenset()
    for module in (latex2text, latexwalker):
        macros = module.get_default_latex_context_db().iter_macro_specs()
        names |= {macro.macroname for macro in macros}
    # `\ng` and `\th` are rare letters in TeX. They more likely mean `\n` or `\t`, and then a variable.
    return names - {"ng", "th"}

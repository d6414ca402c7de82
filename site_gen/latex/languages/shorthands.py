"""Babel's shorthands, such as `"o` for ö in German."""

import re
from collections.abc import Mapping
from functools import cache

from site_gen.latex.scan.source import VERBATIM


def _after(starter: str, typed: str, printed: str) -> dict[str, str]:
    """Return shorthands that map `starter` plus each character of `typed` to its partner in `printed`."""
    return {starter + key: letter for key, letter in zip(typed, printed, strict=True)}


def _silent(typed: str) -> dict[str, str]:
    """Return shorthands that print nothing, since they only control hyphenation and ligatures."""
    return dict.fromkeys((f'"{key}' for key in typed), "")


# Each table follows that language's own file in babel.
GUILLEMETS = _after('"', "<>", "«»")
GERMAN = (
    GUILLEMETS
    | _after('"', "aouAOUeiEIsz`'=~/", "äöüÄÖÜëïËÏßß„“--/")
    | _silent('-"|')
    | {'"S': "SS", '"Z': "SZ", '"ck': "ck", '"CK': "CK"}
    | {f'"{letter * 2}': letter * 2 for letter in "flmnprtFLMNPRT"}
)
DUTCH = _after('"', "aeiou`'-~/", "äëïöü„”--/") | _silent('"|') | {'"y': "ij", '"Y': "IJ"}
FINNISH = GUILLEMETS | _after('"', "`'-=", "„”--") | _silent('"|')
ITALIAN = GUILLEMETS | _after('"', '"-/', "“-/") | _silent("|")
PORTUGUESE = GUILLEMETS | {'"-': "-"} | _silent('"|')
RUSSIAN = (
    GUILLEMETS
    | _after('"', "`'=~,", "„“--\u202f")
    | _silent('-"|')
    | dict.fromkeys(['"---', '"--~', '"--*'], "—")
)
SPANISH = (
    GUILLEMETS
    | _after('"', "aoAOeEuUiIcCrR`'=~/?!+y", "ªºªºᵉᴱüÜïÏçÇrR«»--/¿¡-⁊")
    | _silent('-"')
    | {'"er': "ᵉʳ", '"ER': "ᴱᴿ", '"+-': "–", '"+--': "—"}
)
SWEDISH = _after('"', "aowAOW-~=bdfglmnprstBDFGLMNPRST", "äöåÄÖÅ---bdfglmnprstBDFGLMNPRST") | _silent('"|')
ACTIVE_ACUTE = _after("'", "aeiounAEIOUN", "áéíóúñÁÉÍÓÚÑ")  # Spanish has these as an option.


def first(shorthands: Mapping[str, str], text: str, start: int, end: int) -> re.Match[str] | None:
    """Return the first shorthand that starts between `start` and `end`, or None. The match may pass `end`."""
    longest = max(map(len, shorthands), default=0)
    found = _pattern(*shorthands).search(text, start, end + longest)
    return found if found and found.start() < end else None


def expanded(shorthands: Mapping[str, str], tex: str) -> str:
    """Return TeX with its shorthands replaced by what they print, except in commands, URLs and formulas."""
    tokens = re.compile(rf"{VERBATIM}|\\.|\$[^$]*\$|{_pattern(*shorthands).pattern}", re.S)
    return tokens.sub(lambda token: shorthands.get(token[0], token[0]), tex)


@cache
def _pattern(*typed: str) -> re.Pattern[str]:
    """Return a regular expression that matches any of the shorthands, the longest first."""
    if not typed:
        return re.compile("(?!)")  # This pattern matches nothing.
    longest_first = sorted(typed, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)))

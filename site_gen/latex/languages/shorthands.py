"""Babel's shorthands, such as `"o` for ö in German."""

import re
from collections.abc import Mapping
from functools import cache

from site_gen.latex.scan.source import VERBATIM


def _shorthands_starting_with(starter: str, keys: str, printed_characters: str) -> dict[str, str]:
    """Return the shorthands in which `starter` and one of the `keys` print the character at the same index.

    For example, the starter `'` with `ae` and `áé` gives `{"'a": "á", "'e": "é"}`.
    """
    return {starter + key: character for key, character in zip(keys, printed_characters, strict=True)}


def _invisible_shorthands(keys: str) -> dict[str, str]:
    """Return the shorthands in which a double quote and one of the `keys` print nothing.

    They only control hyphenation and ligatures.
    """
    return {f'"{key}': "" for key in keys}


# Each table follows that language's own file in babel.
GUILLEMETS = _shorthands_starting_with('"', "<>", "«»")
GERMAN = (
    GUILLEMETS
    | _shorthands_starting_with('"', "aouAOUeiEIsz`'=~/", "äöüÄÖÜëïËÏßß„“--/")
    | _invisible_shorthands('-"|')
    | {'"S': "SS", '"Z': "SZ", '"ck': "ck", '"CK': "CK"}
    | {f'"{letter * 2}': letter * 2 for letter in "flmnprtFLMNPRT"}
)
DUTCH = (
    _shorthands_starting_with('"', "aeiou`'-~/", "äëïöü„”--/")
    | _invisible_shorthands('"|')
    | {'"y': "ij", '"Y': "IJ"}
)
FINNISH = GUILLEMETS | _shorthands_starting_with('"', "`'-=", "„”--") | _invisible_shorthands('"|')
ITALIAN = GUILLEMETS | _shorthands_starting_with('"', '"-/', "“-/") | _invisible_shorthands("|")
PORTUGUESE = GUILLEMETS | {'"-': "-"} | _invisible_shorthands('"|')
RUSSIAN = (
    GUILLEMETS
    | _shorthands_starting_with('"', "`'=~,", "„“--\u202f")
    | _invisible_shorthands('-"|')
    | dict.fromkeys(['"---', '"--~', '"--*'], "—")
)
SPANISH = (
    GUILLEMETS
    | _shorthands_starting_with('"', "aoAOeEuUiIcCrR`'=~/?!+y", "ªºªºᵉᴱüÜïÏçÇrR«»--/¿¡-⁊")
    | _invisible_shorthands('-"')
    | {'"er': "ᵉʳ", '"ER': "ᴱᴿ", '"+-': "–", '"+--': "—"}
)
SWEDISH = _shorthands_starting_with(
    '"', "aowAOW-~=bdfglmnprstBDFGLMNPRST", "äöåÄÖÅ---bdfglmnprstBDFGLMNPRST"
) | _invisible_shorthands('"|')
ACTIVE_ACUTE = _shorthands_starting_with(
    "'", "aeiounAEIOUN", "áéíóúñÁÉÍÓÚÑ"
)  # Spanish has these as an option.


def find_first(shorthands: Mapping[str, str], text: str, start: int, end: int) -> re.Match[str] | None:
    """Return the first shorthand that starts between `start` and `end`, or None. The match may pass `end`."""
    longest_length = max(map(len, shorthands), default=0)
    match = _shorthand_pattern(*shorthands).search(text, start, end + longest_length)
    if match and match.start() < end:
        return match
    return None


def expand(shorthands: Mapping[str, str], tex: str) -> str:
    """Return TeX with its shorthands replaced by what they print, except in commands, URLs and formulas."""

    def printed_text(token: re.Match[str]) -> str:
        """Return what a shorthand prints, or any other token as it was typed."""
        typed_text = token.group()
        return shorthands.get(typed_text, typed_text)

    # Verbatim text, an escape such as `\"` and a formula such as `$a"$` are each matched whole, and stay.
    protected_text = rf"{VERBATIM}|\\.|\$[^$]*\$"
    any_shorthand = _shorthand_pattern(*shorthands.keys()).pattern
    token_pattern = re.compile(f"{protected_text}|{any_shorthand}", re.S)
    return token_pattern.sub(printed_text, tex)


@cache
def _shorthand_pattern(*shorthands: str) -> re.Pattern[str]:
    """Return a regular expression that matches any of the shorthands, the longest first."""
    if not shorthands:
        return re.compile("(?!)")  # This pattern matches nothing.
    longest_first = sorted(shorthands, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)))

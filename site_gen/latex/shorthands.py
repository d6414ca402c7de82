"""Babel's shorthands, such as `"o` for ö in German."""

import re
from collections.abc import Mapping
from functools import cache

from site_gen.latex.source import VERBATIM


def _after(starter: str, typed: str, printed: str) -> dict[str, str]:
    return {starter + key: letter for key, letter in zip(typed, printed, strict=True)}


# Those that print nothing only steer hyphenation and ligatures.
COMMON = _after('"', "<>`'=~/", "«»„“--/") | dict.fromkeys(['"-', '""', '"|'], "")
GERMAN = (
    COMMON
    | _after('"', "aouAOUeiEIsz", "äöüÄÖÜëïËÏßß")
    | {'"S': "SS", '"Z': "SZ", '"ck': "ck"}
    | {f'"{letter * 2}': letter * 2 for letter in "flmnprt"}
)
DUTCH = COMMON | _after('"', "aeiouAEIOU'-", "äëïöüÄËÏÖÜ”-") | {'"y': "ij", '"Y': "IJ"}
FINNISH = COMMON | {'"-': "-"}
ITALIAN = COMMON | {'""': "“"}
RUSSIAN = COMMON | dict.fromkeys(['"---', '"--~', '"--*'], "—")
SPANISH = COMMON | _after('"', "aoAOuUiIcC`'", "ªºªºüÜïÏçÇ“”") | {'"er': "ᵉʳ", '"rr': "rr"}
SWEDISH = COMMON | _after('"', "aowAOW", "äöåÄÖÅ")
ACTIVE_ACUTE = _after("'", "aeiounAEIOUN", "áéíóúñÁÉÍÓÚÑ")  # an option for Spanish


def first(shorthands: Mapping[str, str], text: str, start: int, end: int) -> re.Match[str] | None:
    """The first one that starts in a stretch of plain text. It may end after that."""
    found = _pattern(*shorthands).search(text, start, end + max(map(len, shorthands), default=0))
    return found if found and found.start() < end else None


def written_out(shorthands: Mapping[str, str], tex: str) -> str:
    """Commands, addresses and formulas stay as they are."""
    tokens = re.compile(rf"{VERBATIM}|\\.|\$[^$]*\$|{_pattern(*shorthands).pattern}", re.S)
    return tokens.sub(lambda token: shorthands.get(token[0], token[0]), tex)


@cache
def _pattern(*typed: str) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(typed, key=len, reverse=True))) or "(?!)")

"""Writing out the authors' own macros."""

import re
from collections.abc import Mapping, Sequence

from site_gen.latex.source import ABSENT, Source, joined, substitute
from site_gen.problems import Problems
from site_gen.read.macros import COMMAND, Macro

MAX_DEPTH = 30
MAX_LENGTH = 200_000


class Endless(Problems):
    """A macro never stops expanding. The whole text is given up, or each macro around it would try again."""


def signature(macro: Macro) -> str:
    return "{" * macro.count if macro.default is None else "[" + "{" * (macro.count - 1)


def expansion(macro: Macro, args: Sequence[Source]) -> str:
    """What one use of a macro stands for."""
    values = {f"#{n}": macro.default or "" if arg is ABSENT else arg.text for n, arg in enumerate(args, 1)}
    return joined(*((values | {"##": "#"}).get(part, part) for part in re.split(r"(\\#|#[#\d])", macro.body)))


def expanded(source: Source, macros: Mapping[str, Macro]) -> Source:
    """The source without any use of these macros."""
    signatures = {name: signature(macro) for name, macro in macros.items()}
    for _ in range(MAX_DEPTH):
        before = source
        source = substitute(source, signatures, lambda call: expansion(macros[call.name], call.args))
        if source == before:
            return source
        if len(source.text) > MAX_LENGTH:
            break
    raise endless(source)


def used_macros(tex: str, macros: Mapping[str, Macro]) -> list[Macro]:
    """Those that some TeX uses, directly or through others."""
    used: dict[str, Macro] = {}
    pending = COMMAND.findall(tex)
    while pending:
        if (name := pending.pop()) in macros and name not in used:
            used[name] = macros[name]
            pending += COMMAND.findall(macros[name].body)
    return list(used.values())


def endless(source: Source) -> Problems:
    return Endless.at(source.place, "a macro or link here never stops expanding")

"""Writing out the authors' own macros."""

import re
from collections.abc import Mapping, Sequence

from site_gen.latex.scan.source import ABSENT, Source
from site_gen.problems import Problems
from site_gen.tex.expansion import FormulaTooLarge, expand
from site_gen.tex.macros import COMMAND, Macro, joined

MAX_DEPTH = 30
MAX_LENGTH = 200_000


class EndlessExpansion(Problems):
    """A macro never stops expanding. The whole text is given up, or each macro around it would try again."""


def signature(macro: Macro) -> str:
    """Return the signature of a macro's parameters, in the form that `arguments` takes."""
    if macro.default is None:
        return "{" * macro.count
    return "[" + "{" * (macro.count - 1)  # The first parameter is optional.


def expansion(macro: Macro, args: Sequence[Source]) -> str:
    """Return a macro's body with the arguments filled in."""
    default = macro.default or ""
    texts = [default if argument is ABSENT else argument.text for argument in args]
    return joined(*macro.body_parts(texts))


def expanded(formula: Source, macros: Mapping[str, Macro]) -> Source:
    """Return a formula without any use of these macros."""
    try:
        return formula.rewritten(expand(formula.text, macros))
    except FormulaTooLarge as error:
        raise Problems.at(formula.place, f"this formula cannot be typeset: {error}") from None


def with_fragments(source: Source, macros: Mapping[str, Macro]) -> Source:
    """Return the source with macros expanded that are half of a pair, so that a parser can match the pair."""

    def body_of(command: re.Match[str]) -> str:
        macro = macros.get(command[1])
        return macro.body if macro and macro.is_fragment else command[0]

    return source.rewritten(COMMAND.sub(body_of, source.text))


def used_macros(tex: str, macros: Mapping[str, Macro]) -> list[Macro]:
    """Return the macros that some TeX uses, directly or through other macros."""
    used: dict[str, Macro] = {}
    pending = COMMAND.findall(tex)
    while pending:
        name = pending.pop()
        if name in macros and name not in used:
            used[name] = macros[name]
            pending += COMMAND.findall(macros[name].body)
    return list(used.values())


def endless(source: Source) -> Problems:
    """Return the exception for a macro in `source` that never stops expanding."""
    return EndlessExpansion.at(source.place, "a macro or link here never stops expanding")

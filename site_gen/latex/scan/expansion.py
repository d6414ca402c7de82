"""Writing out the authors' own macros."""

import re
from collections.abc import Mapping, Sequence

from site_gen.latex.scan.source import ABSENT, Source
from site_gen.problems import Problems
from site_gen.tex.expansion import UnexpandableFormula, expand
from site_gen.tex.macros import COMMAND, Macro, join_tex

MAX_DEPTH = 30  # Expansions of macros may be nested this deeply.
MAX_LENGTH = 200_000  # An expanded text may have this many characters.


class EndlessExpansion(Problems):
    """A macro never stops expanding. The whole text is given up, or each macro around it would try again."""


def signature(macro: Macro) -> str:
    """Return the signature of a macro's parameters, in the form that `arguments` takes.

    Two mandatory parameters give "{{", and an optional one before a mandatory one gives "[{".
    """
    has_optional_parameter = macro.default is not None
    if has_optional_parameter:
        return "[" + "{" * (macro.argument_count - 1)
    return "{" * macro.argument_count


def expansion(macro: Macro, args: Sequence[Source]) -> str:
    """Return a macro's body with the arguments filled in. An absent argument takes the macro's default."""
    default = macro.default or ""
    argument_texts = [default if argument is ABSENT else argument.text for argument in args]
    return join_tex(*macro.body_parts(argument_texts))


def expand_formula(formula: Source, macros: Mapping[str, Macro]) -> Source:
    """Return a formula with each use of these macros expanded. Raise `Problems` if it grows too large."""
    try:
        return Source(expand(formula.text, macros), formula.place)
    except UnexpandableFormula as error:
        raise Problems.at(formula.place, f"this formula cannot be typeset: {error}") from None


def expand_fragments(source: Source, macros: Mapping[str, Macro]) -> Source:
    r"""Return the source with each fragment expanded, so that a parser can match `\begin` with `\end`.

    A fragment is a macro that holds only half of a pair, as `\beq` does if it stands for `\begin{equation}`.
    """

    def expand_if_fragment(command: re.Match[str]) -> str:
        name = command.group().removeprefix("\\")
        macro = macros.get(name)
        if macro and macro.is_fragment:
            return macro.body
        return command.group()

    return Source(COMMAND.sub(expand_if_fragment, source.text), source.place)


def used_macros(tex: str, macros: Mapping[str, Macro]) -> list[Macro]:
    """Return the macros that some TeX uses, directly or through other macros."""
    used_by_name: dict[str, Macro] = {}
    names_to_visit = COMMAND.findall(tex)
    while names_to_visit:
        name = names_to_visit.pop()
        if name in macros and name not in used_by_name:
            used_by_name[name] = macros[name]
            names_to_visit += COMMAND.findall(macros[name].body)
    return list(used_by_name.values())


def endless_expansion_error(source: Source) -> Problems:
    """Return the exception for a macro in `source` that never stops expanding."""
    return EndlessExpansion.at(source.place, "a macro or link here never stops expanding")

"""The formulas of a demo's prose, where one that cannot be typeset must not hold up the others."""

import re
from collections.abc import Sequence
from functools import lru_cache

from markupsafe import Markup

from site_gen.problems import Place
from site_gen.read.model import Dictionary
from site_gen.tex.macros import DEFINITION, Macro, definition_at, parse_macros
from site_gen.tex.typesetter import Formula, TexError, Typesetter

MOST_RETRIES = 20
PLAIN_REFERENCE = re.compile(r"\\ref\{[^{}]*\}")
NUMBER_IN_BRACKETS = re.compile(r">\(([^<>]*)\)<")


class DemoFormulas:
    """The typeset formulas of one demo, which share equation numbers and macros as they do in Jupyter."""

    def __init__(self, formulas: Sequence[Formula], dictionary: Dictionary) -> None:
        macros: list[Macro] = []
        prepared: dict[Formula, Formula] = {}  # The typesetter is given these in place of the typed formulas.
        for tex, is_display in formulas:
            # math-core lacks \ref, which is \eqref without the brackets.
            known_tex = _without_definitions(tex, macros).replace(r"\ref{", r"\eqref{")
            prepared[tex, is_display] = known_tex, is_display
        self.typesetter = _typesetter(dictionary.macros, tuple(macros)) if macros else dictionary.typesetter
        self.outcomes: dict[Formula, Markup | TexError] = {}
        for formula, (tex, is_display) in prepared.items():
            if error := self.typesetter.error_in(0, (tex, is_display)):
                self.outcomes[formula] = error
            elif not tex:  # The formula only defines macros.
                self.outcomes[formula] = Markup()
        self._typeset_together(prepared)

    def _typeset_together(self, prepared: dict[Formula, Formula]) -> None:
        """Typeset the formulas that have no outcome yet. If one fails, try again without it."""
        for _ in range(MOST_RETRIES):
            remaining = [formula for formula in prepared if formula not in self.outcomes]
            try:
                typeset = self.typesetter.typeset(tuple(prepared[formula] for formula in remaining))
            except TexError as failure:
                self.outcomes[remaining[failure.index]] = failure
                continue
            for (tex, is_display), mathml in zip(remaining, typeset, strict=True):
                self.outcomes[tex, is_display] = _finished(tex, mathml)
            return

    def typeset(self, formula: Formula) -> Markup | TexError:
        """Return a formula's MathML, or return (not raise) the error that prevents typesetting it."""
        if formula in self.outcomes:
            return self.outcomes[formula]
        try:
            [mathml] = self.typesetter.typeset((formula,))
        except TexError as error:
            return error
        return Markup(mathml)


def _finished(tex: str, mathml: str) -> Markup:
    r"""Return a formula's MathML, without the brackets around the number if the formula is one `\ref`."""
    if PLAIN_REFERENCE.fullmatch(tex):
        mathml = NUMBER_IN_BRACKETS.sub(r">\1<", mathml)
    return Markup(mathml)


@lru_cache(maxsize=64)
def _typesetter(dictionary_macros: str, demo_macros: tuple[Macro, ...]) -> Typesetter:
    """Return a typesetter with the dictionary's macros, given as source, and those that a demo defines."""
    return Typesetter([*parse_macros(dictionary_macros, []), *demo_macros])


def _without_definitions(tex: str, macros: list[Macro]) -> str:
    """Return TeX without its macro definitions, and append those to `macros`."""
    while head := DEFINITION.search(tex):
        definition = definition_at(tex, head.start(), Place(""))
        if not definition:
            break
        macro, end = definition
        macros.append(macro)
        tex = tex[: head.start()] + tex[end:]
    return tex.strip()

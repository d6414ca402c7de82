"""The formulas of a demo's prose, where one that cannot be typeset must not hold up the others."""

import re
from collections.abc import Sequence
from functools import lru_cache

from markupsafe import Markup

from site_gen.problems import Place
from site_gen.read.model import Dictionary
from site_gen.tex.macros import DEFINITION, Macro, definition_at, parse_macros
from site_gen.tex.typesetter import Formula, TexError, Typesetter

MAX_ATTEMPTS = 20
UNKNOWN_PLACE = Place("")  # Each macro has a place, but that of a demo's macro is never reported.
# This matches `\ref{loss}`.
PLAIN_REFERENCE = re.compile(r"\\ref\{[^{}]*\}")
# This matches an equation's number between two tags, such as `>(3)<`.
NUMBER_IN_BRACKETS = re.compile(r">\((?P<number>[^<>]*)\)<")


class DemoFormulas:
    """The typeset formulas of one demo, which share equation numbers and macros as they do in Jupyter."""

    def __init__(self, formulas: Sequence[Formula], dictionary: Dictionary) -> None:
        """Typeset all `formulas`, with the dictionary's macros and with those that any of them defines."""
        prepared_formulas, demo_macros = _prepare_for_typesetter(formulas)
        if demo_macros:
            self.typesetter = _typesetter_with(dictionary.macros, tuple(demo_macros))
        else:
            self.typesetter = dictionary.typesetter

        # A formula's outcome is its MathML, or the error that prevents typesetting it.
        self.outcomes: dict[Formula, Markup | TexError] = {}
        self._record_invalid_and_empty(prepared_formulas)
        self._typeset_together(prepared_formulas)

    def _record_invalid_and_empty(self, prepared_formulas: dict[Formula, Formula]) -> None:
        """Record the outcome of each formula that is invalid by itself, or that only defines macros.

        `prepared_formulas` maps each formula as it was typed to the same without its macro definitions.
        """
        for typed_formula, prepared_formula in prepared_formulas.items():
            tex_without_definitions, _is_display = prepared_formula
            # An error's `index` is its formula's place in a batch, and this formula stands alone.
            error = self.typesetter.error_in(index=0, formula=prepared_formula)
            if error:
                self.outcomes[typed_formula] = error
            elif not tex_without_definitions:
                self.outcomes[typed_formula] = Markup()

    def _typeset_together(self, prepared_formulas: dict[Formula, Formula]) -> None:
        """Typeset the formulas that have no outcome yet. If one fails, try again without it.

        If the attempts run out, the rest stay without an outcome, and `typeset` takes them one by one.
        """
        for _ in range(MAX_ATTEMPTS):
            pending_formulas = [formula for formula in prepared_formulas if formula not in self.outcomes]
            batch = tuple(prepared_formulas[formula] for formula in pending_formulas)
            try:
                mathml_of_batch = self.typesetter.typeset(batch)
            except TexError as error:
                failed_formula = pending_formulas[error.index]
                self.outcomes[failed_formula] = error
                continue
            for formula, mathml in zip(pending_formulas, mathml_of_batch, strict=True):
                typed_tex, _is_display = formula
                self.outcomes[formula] = _without_brackets_if_ref(typed_tex, mathml)
            return

    def typeset(self, formula: Formula) -> Markup | TexError:
        """Return a formula's MathML, or return (not raise) the error that prevents typesetting it.

        A formula that was not among the demo's, such as one in an output, is typeset by itself.
        """
        if formula in self.outcomes:
            return self.outcomes[formula]
        try:
            [mathml] = self.typesetter.typeset((formula,))
        except TexError as error:
            return error
        return Markup(mathml)


def _prepare_for_typesetter(formulas: Sequence[Formula]) -> tuple[dict[Formula, Formula], list[Macro]]:
    """Return a map from each typed formula to the form that is typeset, and the macros that they define."""
    prepared_formulas: dict[Formula, Formula] = {}
    all_macros: list[Macro] = []
    for formula in formulas:
        typed_tex, is_display = formula
        tex, macros = _split_off_definitions(typed_tex)
        all_macros += macros
        # The typesetter lacks \ref. It gets \eqref instead, whose brackets are removed afterwards.
        tex = tex.replace(r"\ref{", r"\eqref{")
        prepared_formulas[formula] = (tex, is_display)
    return prepared_formulas, all_macros


def _without_brackets_if_ref(tex: str, mathml: str) -> Markup:
    r"""Return a formula's MathML, without the brackets around the number if the formula is one `\ref`."""
    if PLAIN_REFERENCE.fullmatch(tex):
        mathml = NUMBER_IN_BRACKETS.sub(r">\g<number><", mathml)
    return Markup(mathml)


@lru_cache(maxsize=64)
def _typesetter_with(dictionary_macros: str, demo_macros: tuple[Macro, ...]) -> Typesetter:
    """Return a typesetter with the dictionary's macros, given as source, and those that a demo defines."""
    macros = parse_macros(dictionary_macros, problems=[])  # Reading the dictionary has reported any problems.
    return Typesetter([*macros, *demo_macros])


def _split_off_definitions(tex: str) -> tuple[str, list[Macro]]:
    r"""Return TeX without its macro definitions, and the macros that they define.

    `\newcommand{\R}{\mathbb{R}} x \in \R` gives `x \in \R` and the macro `\R`.
    """
    macros = []
    while command := DEFINITION.search(tex):
        start = command.start()
        definition = definition_at(tex, start, UNKNOWN_PLACE)
        if not definition:  # Its body is malformed, so the rest of the TeX stays as it is.
            break
        macro, end = definition
        macros.append(macro)
        tex = tex[:start] + tex[end:]
    return tex.strip(), macros

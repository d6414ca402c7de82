"""TeX into MathML, by math-core."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import unescape

from math_core import LatexError, LatexToMathML

from site_gen.problems import MAX_PROBLEMS, Problem
from site_gen.tex.expansion import MAX_DEPTH, TOO_DEEP, TOO_LONG, UnexpandableFormula, check_brackets, expand
from site_gen.tex.macros import MAX_EXPANSIONS, MAX_LENGTH, NO_PLACE, Macro, without_comments
from site_gen.tex.respelling import BUILT_IN_BODIES, respell_for_math_core, with_smashes, with_text_symbols

Formula = tuple[str, bool]  # The TeX, and whether it is displayed.

MAX_TOTAL_LENGTH = (
    2_000_000  # One text's formulas may have this many characters, with their macros written out.
)
BUILT_IN_MACROS = {
    name: Macro(name, template, None, NO_PLACE, template.count("#"))
    for name, template in BUILT_IN_BODIES.items()
}
# This matches `<msup><mo minsize="1.2em">)</mo>`, with which the MathML of `\big)^2` starts.
SIZED_BASE = re.compile(r"(?P<script_tag><msu(?:b|p|bsup)>)(?P<bracket><mo [^>]*minsize[^>]*>[^<]*</mo>)")
ANY_TAG = re.compile("<[^>]*>")  # This matches `<mi>`, `</mi>` and `<mspace/>`.
# This matches `<mi>` and `</mi>`, and not `<mspace/>`.
START_OR_END_TAG = re.compile("<(?P<slash>/?)[^<>]*[^/<>]>")
ERROR_PREFIX = re.compile(r"^\w+: ")  # This matches the `12: ` before a message of math-core.
UNRESOLVED_REFERENCE = "(??)"  # math-core prints this for an \eqref whose label it does not know.


class TexError(Exception):
    """An error in one of the formulas of a text."""

    def __init__(self, index: int, message: str) -> None:
        super().__init__(message)
        self.index = index  # The index of the formula that has the error.


class Typesetter:
    """A converter from TeX to MathML that knows a dictionary's macros.

    Macros that do not work are left out, and are listed in `problems`.
    """

    def __init__(self, macros: Sequence[Macro]) -> None:
        self.problems: list[Problem] = []
        self.refused_macro_names: set[str] = set()  # The names of the macros that were left out.
        self._macros = {macro.name: macro for macro in macros}
        # Each typesetter has caches of its own, since the results depend on its macros.
        self.without_macros = lru_cache(maxsize=50_000)(self._without_macros)
        self.typeset = lru_cache(maxsize=50_000)(self._typeset)
        self._converter = _make_converter(macros={})  # Macros are written out before math-core sees them.
        # A fragment, such as `\be` for `\begin{equation}`, is no formula by itself, so it is not checked.
        self._check_macros([macro for macro in macros if not macro.is_fragment])

    def _check_macros(self, macros: list[Macro]) -> None:
        """Refuse each macro that math-core does not accept, such as one that uses an unknown command."""
        if not macros:
            return
        bodies = self._respell_bodies(macros)
        # math-core reports only one faulty macro at a time, so it is asked again without that one.
        while len(self.problems) < MAX_PROBLEMS:
            try:
                _make_converter(bodies)
                return
            except LatexError as error:
                # A message such as "macro3:0: Unknown command" starts with the macro's position in `bodies`.
                position, _, reason = str(error).removeprefix("macro").split(":", maxsplit=2)
                faulty_name = list(bodies)[int(position)]
                self._refuse(faulty_name, reason.strip())
                del bodies[faulty_name]
        # Too many problems have stopped the checking, so no macro is known to work.
        self.refused_macro_names.update(macro.name for macro in macros)

    def _respell_bodies(self, macros_to_check: list[Macro]) -> dict[str, str]:
        """Return the bodies of these and of the built-in macros as math-core needs them, keyed by name.

        A macro is refused if its body is past a limit, such as that on its length or its depth.
        """
        # A body may use a fragment: a macro that is no formula by itself, like `\be` for `\begin{equation}`.
        # Fragments are not among `macros_to_check`, so each use of one is replaced by the fragment's TeX.
        fragments = {name: macro for name, macro in self._macros.items() if macro.is_fragment}
        bodies = dict(BUILT_IN_BODIES)
        for macro in macros_to_check:
            try:
                body = respell_for_math_core(expand(macro.body, fragments))
                check_brackets(body)
                bodies[macro.name] = body
            except UnexpandableFormula as error:
                self._refuse(macro.name, str(error))
        return bodies

    def _refuse(self, name: str, reason: str) -> None:
        """Remove a macro, and record why it cannot be typeset."""
        self.refused_macro_names.add(name)
        macro = self._macros.pop(name)
        self.problems.append(Problem(macro.place, f"\\{name} cannot be typeset: {reason}"))

    def _typeset(self, formulas: tuple[Formula, ...]) -> list[str]:
        """Return the MathML of one text's formulas, which share equation numbers, or raise `TexError`."""
        mathml_formulas = self._convert_together(formulas)
        for index, mathml in enumerate(mathml_formulas):
            if UNRESOLVED_REFERENCE in mathml:
                raise TexError(index, r"\eqref names no \label of a numbered equation in this text")
            if _is_too_deep(mathml):
                raise TexError(index, TOO_DEEP)
        return [_postprocess_mathml(mathml) for mathml in mathml_formulas]

    def _convert_together(self, formulas: tuple[Formula, ...]) -> list[str]:
        """Return math-core's MathML for all formulas. Raise `TexError` for the first that has an error."""
        tried_formulas = []
        expanded_formulas = []
        total_length = 0
        try:
            for index, (tex, is_display) in enumerate(formulas):
                tried_formulas.append((tex, is_display))
                expanded_tex = self.without_macros(tex)
                expanded_formulas.append((expanded_tex, is_display))
                total_length += len(expanded_tex)
                if total_length > MAX_TOTAL_LENGTH:
                    raise TexError(index, f"this text's formulas grow past {MAX_TOTAL_LENGTH:,} characters")
            return self._converter.convert_all(expanded_formulas)
        except (LatexError, UnexpandableFormula) as error:
            # The error does not say which formula has it, so each one is tried again alone.
            errors = self.errors_in(tried_formulas)
            if errors:
                raise errors[0] from None
            # No formula fails alone, so the error is reported at the first.
            raise TexError(index=0, message=_error_reason(error)) from None

    def error_in(self, index: int, formula: Formula) -> TexError | None:
        """Return the error in one formula taken alone, marked with `index`, or None if it has none."""
        tex, is_display = formula
        try:
            self._converter.convert_with_local_state(self.without_macros(tex), displaystyle=is_display)
        except (LatexError, UnexpandableFormula) as error:
            return TexError(index, _error_reason(error))
        return None

    def errors_in(self, formulas: Sequence[Formula]) -> list[TexError]:
        """Return the errors of the formulas, each taken alone, up to `MAX_PROBLEMS`."""
        errors = []
        for index, formula in enumerate(formulas):
            error = self.error_in(index, formula)
            if error:
                errors.append(error)
            if len(errors) == MAX_PROBLEMS:
                break
        return errors

    def _without_macros(self, tex: str) -> str:
        """Return the same formula without macros, in the part of TeX that math-core knows."""
        has_commands = "\\" in tex
        if has_commands:
            tex = without_comments(tex)
            tex = expand(tex, self._macros)
            tex = respell_for_math_core(tex)
            tex = expand(tex, BUILT_IN_MACROS)  # These come last, since respelling can bring one in.
        elif len(tex) > MAX_LENGTH:  # For a formula with commands, `expand` has checked the length.
            raise UnexpandableFormula(TOO_LONG)
        check_brackets(tex)
        return tex


def as_text(mathml: str) -> str:
    """Return the characters of MathML without its tags."""
    return unescape(ANY_TAG.sub("", mathml))


def _postprocess_mathml(mathml: str) -> str:
    """Return math-core's MathML with what math-core cannot make itself, and with a fix for Chromium."""
    mathml = with_smashes(mathml)
    mathml = with_text_symbols(mathml)
    # Chromium gives a bracket with a script, as in `\big)^2`, its size only if it is wrapped in `<mrow>`.
    return SIZED_BASE.sub(r"\g<script_tag><mrow>\g<bracket></mrow>", mathml)


def _make_converter(macros: dict[str, str]) -> LatexToMathML:
    """Return math-core's converter for these macro bodies by name. Raise `LatexError` if it rejects one."""
    return LatexToMathML(
        macros=macros,
        max_expansions=MAX_EXPANSIONS,
        fancy_error=False,
        allow_unreliable_rendering=True,  # Without this, commands such as \widetilde would be unknown.
    )


def _error_reason(error: Exception) -> str:
    """Return an error's message without math-core's prefix and the final full stop."""
    return ERROR_PREFIX.sub("", str(error)).rstrip(".")


def _is_too_deep(mathml: str) -> bool:
    """Return whether MathML elements nest deeper than `MAX_DEPTH`."""
    end_tag_count = mathml.count("</")
    if end_tag_count <= MAX_DEPTH:
        return False  # So few elements cannot nest too deep, which spares most formulas the loop.
    depth = 0
    for tag in START_OR_END_TAG.finditer(mathml):
        if tag["slash"]:
            depth -= 1
        else:
            depth += 1
        if depth > MAX_DEPTH:
            return True
    return False

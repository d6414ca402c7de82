"""TeX into MathML, by math-core."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import unescape
from itertools import accumulate, islice

from math_core import LatexError, LatexToMathML

from site_gen.problems import MAX_PROBLEMS, Place, Problem
from site_gen.tex.expansion import MAX_DEPTH, TOO_DEEP, FormulaTooLarge, check_brackets, expand
from site_gen.tex.macros import MAX_EXPANSIONS, Macro, without_comments
from site_gen.tex.respelling import BUILT_IN, respelled, with_smashes, with_text_symbols

Formula = tuple[str, bool]  # The TeX, and whether it is displayed.

MAX_TOTAL = 2_000_000  # One text's formulas may have this many characters, with their macros written out.
BUILT_IN_MACROS = {
    name: Macro(name, template, None, Place(""), template.count("#")) for name, template in BUILT_IN.items()
}
# Chromium gives the bracket of `\big)^2` its size only inside a row.
SIZED_BASE = re.compile(r"(<msu(?:b|p|bsup)>)(<mo [^>]*minsize[^>]*>[^<]*</mo>)")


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
        self.refused: set[str] = set()  # The names of the macros that were left out.
        self._macros = {macro.name: macro for macro in macros}
        self.without_macros = lru_cache(maxsize=50_000)(self._prepare)
        self.typeset = lru_cache(maxsize=50_000)(self._typeset)
        self._converter = _converter({})
        self._check_macros([macro for macro in macros if not macro.is_fragment])

    def _check_macros(self, macros: list[Macro]) -> None:
        """Refuse each macro that math-core does not accept, such as one that uses an unknown command."""
        fragments = {name: macro for name, macro in self._macros.items() if macro.is_fragment}
        bodies = dict(BUILT_IN)
        for macro in macros:
            try:
                body = respelled(expand(macro.body, fragments))
                check_brackets(body)
                bodies[macro.name] = body
            except FormulaTooLarge as error:
                self._refuse(macro.name, str(error))
        while macros and len(self.problems) < MAX_PROBLEMS:
            try:
                _converter(bodies)
                return
            except LatexError as error:
                # math-core's message starts with "macro" and the macro's position in `bodies`.
                index, _, reason = str(error).removeprefix("macro").split(":", 2)
                name = list(bodies)[int(index)]
                self._refuse(name, reason.strip())
                del bodies[name]
        # Too many problems have stopped the checking, so no macro is known to work.
        self.refused.update(macro.name for macro in macros)

    def _refuse(self, name: str, reason: str) -> None:
        """Remove a macro, and record why it cannot be typeset."""
        self.refused.add(name)
        macro = self._macros.pop(name)
        self.problems.append(Problem(macro.place, f"\\{name} cannot be typeset: {reason}"))

    def _typeset(self, formulas: tuple[Formula, ...]) -> list[str]:
        """Return the MathML of one text's formulas, which share equation numbers, or raise `TexError`."""
        prepared, total = [], 0
        try:
            for index, (tex, display) in enumerate(formulas):
                expanded = self.without_macros(tex)
                prepared.append((expanded, display))
                total += len(expanded)
                if total > MAX_TOTAL:
                    raise TexError(index, f"this text's formulas grow past {MAX_TOTAL:,} characters")
            results = self._converter.convert_all(prepared)
        except (LatexError, FormulaTooLarge) as error:
            # The error does not say which formula has it, so those that were reached are tried one by one.
            reached = formulas[: len(prepared) + 1]
            if errors := self.errors_in(reached):
                raise errors[0] from None
            raise TexError(0, _reason(error)) from None
        for index, mathml in enumerate(results):
            if "(??)" in mathml:
                raise TexError(index, r"\eqref names no \label of a numbered equation in this text")
            if _is_too_deep(mathml):
                raise TexError(index, TOO_DEEP)
        return [_finished(mathml) for mathml in results]

    def error_in(self, index: int, formula: Formula) -> TexError | None:
        """Return the error in one formula taken alone, marked with `index`, or None if it has none."""
        tex, display = formula
        try:
            self._converter.convert_with_local_state(self.without_macros(tex), displaystyle=display)
        except (LatexError, FormulaTooLarge) as error:
            return TexError(index, _reason(error))
        return None

    def errors_in(self, formulas: Sequence[Formula]) -> list[TexError]:
        """Return the errors of the formulas, each taken alone, up to `MAX_PROBLEMS`."""
        found = (self.error_in(index, formula) for index, formula in enumerate(formulas))
        return list(islice(filter(None, found), MAX_PROBLEMS))

    def _prepare(self, tex: str) -> str:
        """Return the same formula without macros, in the part of TeX that math-core knows."""
        if "\\" in tex:
            tex = respelled(expand(without_comments(tex), self._macros))
        tex = expand(tex, BUILT_IN_MACROS)
        check_brackets(tex)
        return tex


def as_text(mathml: str) -> str:
    """Return the characters of MathML without its tags."""
    return unescape(re.sub("<[^>]*>", "", mathml))


def _finished(mathml: str) -> str:
    """Return math-core's MathML without our stand-ins, and with the rows that Chromium needs."""
    mathml = with_text_symbols(with_smashes(mathml))
    return SIZED_BASE.sub(r"\1<mrow>\2</mrow>", mathml)


def _converter(macros: dict[str, str]) -> LatexToMathML:
    return LatexToMathML(
        macros=macros, max_expansions=MAX_EXPANSIONS, fancy_error=False, allow_unreliable_rendering=True
    )


def _reason(error: Exception) -> str:
    """Return an error's message without math-core's prefix and the final full stop."""
    return re.sub(r"^\w+: ", "", str(error)).rstrip(".")


def _is_too_deep(mathml: str) -> bool:
    """Return whether MathML elements nest deeper than `MAX_DEPTH`."""
    if mathml.count("</") <= MAX_DEPTH:
        return False
    # Each opening tag gives "", and each closing tag "/". A tag that closes itself does not match.
    slashes = re.findall("<(/?)[^<>]*[^/<>]>", mathml)
    depths = accumulate(-1 if slash else 1 for slash in slashes)
    return max(depths) > MAX_DEPTH

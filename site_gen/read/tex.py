"""TeX into MathML, by math-core."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import unescape
from itertools import accumulate, islice

from math_core import LatexError, LatexToMathML

from site_gen.problems import MAX_PROBLEMS, Place, Problem
from site_gen.read.expansion import MAX_DEPTH, TOO_DEEP, Overgrown, expanded_length, without_leading_macro
from site_gen.read.macros import MAX_EXPANSIONS, Macro, with_fragments, without_comments
from site_gen.read.respelling import BUILT_IN, respelled, with_defaults, with_smashes

Formula = tuple[str, bool]  # These are the TeX, and whether it is displayed.

MAX_TOTAL = 2_000_000  # One text's formulas may have this many characters, with their macros written out.
BUILT_IN_MACROS = {name: Macro(name, x, None, Place(""), x.count("#")) for name, x in BUILT_IN.items()}
# Chromium gives the bracket of `\big)^2` its size only inside a row.
SIZED_BASE = re.compile(r"(<msu(?:b|p|bsup)>)(<mo [^>]*minsize[^>]*>[^<]*</mo>)")


class TexError(Exception):
    def __init__(self, index: int, message: str) -> None:
        super().__init__(message)
        self.index = index  # The formula with this index is at fault.


class Typesetter:
    """Typesets with a dictionary's macros. Those that do not work are left out, and listed in `problems`."""

    def __init__(self, macros: Sequence[Macro]) -> None:
        self.problems: list[Problem] = []
        self.refused: set[str] = set()  # These are the names of those macros.
        self._macros = {macro.name: macro for macro in macros}
        self._defaults = {macro.name: macro.default for macro in macros if macro.default is not None}
        self._fragments = {macro.name: macro for macro in macros if macro.is_fragment}
        self._plainer = lru_cache(maxsize=50_000)(self._respelled)
        self.typeset = lru_cache(maxsize=50_000)(self._typeset)
        self._converter = self._converter_with([macro for macro in macros if not macro.is_fragment])

    def _converter_with(self, macros: list[Macro]) -> LatexToMathML:
        bodies = {}
        known = BUILT_IN_MACROS | self._macros
        for macro in macros:
            try:
                if len(self.problems) < MAX_PROBLEMS:
                    bodies[macro.name] = self._respelled(_body(macro, known))[0]
            except Overgrown as error:
                self._refuse(macro.name, str(error))
        while len(self.problems) < MAX_PROBLEMS:
            try:
                return _converter(BUILT_IN | bodies)
            except LatexError as error:
                index, _, reason = str(error).removeprefix("macro").split(":", 2)
                name = list(BUILT_IN | bodies)[int(index)]
                self._refuse(name, reason.strip())
                del bodies[name]
        self.refused.update(macro.name for macro in macros)
        return _converter(BUILT_IN)

    def _refuse(self, name: str, reason: str) -> None:
        self.refused.add(name)
        self.problems.append(Problem(self._macros[name].place, f"\\{name} cannot be typeset: {reason}"))

    def _typeset(self, formulas: tuple[Formula, ...]) -> list[str]:
        """The formulas of one text, which share their equation numbers and labels."""
        plainer, total = [], 0
        try:
            for index, (tex, display) in enumerate(formulas):
                spelling, length = self._plainer(tex)
                plainer.append((spelling, display))
                if (total := total + length) > MAX_TOTAL:
                    raise TexError(index, f"this text's formulas grow past {MAX_TOTAL:,} characters")
            results = self._converter.convert_all(plainer)
        except (LatexError, Overgrown) as error:
            raise (self.faults(formulas[: len(plainer) + 1]) or [TexError(0, _reason(error))])[0] from None
        for index, mathml in enumerate(results):
            if "(??)" in mathml:
                raise TexError(index, r"\eqref names no \label of a numbered equation in this text")
            if _is_too_deep(mathml):
                raise TexError(index, TOO_DEEP)
        return [SIZED_BASE.sub(r"\1<mrow>\2</mrow>", with_smashes(mathml)) for mathml in results]

    def fault(self, index: int, formula: Formula) -> TexError | None:
        """What is wrong with one formula, taken alone."""
        try:
            self._converter.convert_with_local_state(self._plainer(formula[0])[0], displaystyle=formula[1])
        except (LatexError, Overgrown) as error:
            return TexError(index, _reason(error))
        return None

    def faults(self, formulas: Sequence[Formula]) -> list[TexError]:
        found = (self.fault(*each) for each in enumerate(formulas))
        return list(islice(filter(None, found), MAX_PROBLEMS))

    def _respelled(self, tex: str) -> tuple[str, int]:
        """The same formula in the part of TeX that math-core knows, and its length without macros."""
        if "\\" not in tex:
            return tex, expanded_length(tex, {})
        tex = without_comments(tex)
        length = expanded_length(tex, self._macros)
        if self._fragments:
            tex = with_fragments(tex, self._fragments)
        if self._defaults:
            tex = with_defaults(tex, self._defaults)
        return respelled(tex), length


def as_text(mathml: str) -> str:
    return unescape(re.sub("<[^>]*>", "", mathml))


def _body(macro: Macro, known: Mapping[str, Macro]) -> str:
    """math-core counts a macro's arguments by those that it uses, so the last one has to appear."""
    body = without_leading_macro(macro.body, known)
    is_unused = macro.count and f"#{macro.count}" not in body
    return rf"\vphantom{{#{macro.count}}}{body}" if is_unused else body


def _converter(macros: dict[str, str]) -> LatexToMathML:
    return LatexToMathML(
        macros=macros, max_expansions=MAX_EXPANSIONS, fancy_error=False, allow_unreliable_rendering=True
    )


def _reason(error: Exception) -> str:
    return re.sub(r"^\w+: ", "", str(error)).rstrip(".")


def _is_too_deep(mathml: str) -> bool:
    if mathml.count("</") <= MAX_DEPTH:
        return False
    slashes = re.findall("<(/?)[^<>]*[^/<>]>", mathml)
    return max(accumulate(-1 if slash else 1 for slash in slashes)) > MAX_DEPTH

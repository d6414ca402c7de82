"""TeX into MathML, by math-core."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import unescape

from math_core import LatexError, LatexToMathML

from site_gen.problems import Problem
from site_gen.read.macros import Macro, group_end, with_fragments, without_comments

Formula = tuple[str, bool]  # the TeX, and whether it is displayed

# Common commands that math-core lacks.
BUILT_IN = {
    **dict.fromkeys(["mathds", "mathbbm"], r"\mathbb{#1}"),
    **dict.fromkeys(["ensuremath", "smash", "mathclap"], "#1"),
    **dict.fromkeys(["xspace", "protect", "allowbreak", "linebreak", "nobreak", "qedhere", "hfill"], ""),
    "nicefrac": "{#1}/{#2}",
    "hdots": r"\dots",
    "pmb": r"\boldsymbol{#1}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
}
LENGTH = r"[-+\d.,\s]*(?:[\d.]\s*(?:pt|mm|cm|in|ex|em|bp|pc|mu)|\\(?:jot|[a-z]+(?:skip|amount|sep|height)))"
# What it lacks and no macro can supply, and the nearest that it knows.
RESPELLED = {
    re.compile(lacking): known
    for lacking, known in {
        r"\\m(left|right)(?![a-zA-Z])": r"\\\1",
        r"\\(?:mbox|hbox|textnormal)(?![a-zA-Z])": r"\\text",
        r"\\hspace\*": r"\\hspace",
        r"\\vspace\*?\{[^{}]*\}|@\{\}": "",
        r"(\\begin\{(?:aligned|alignedat|gathered|array)\})\[[tbc]\]": r"\1",
        r"\{(align|aligned)at(\*?)\}(?:\s*\{\d+\})?": r"{\1\2}",
        r"(?<!\\)(\\[%&#$_]) ": r"\1{} ",  # in text, it would drop the space
        rf"(?<!\\)\\\\\*?(?:\s*\[\s*{LENGTH}\s*\])?": r"\\\\",
        r"\{flalign": "{align",
        r"\{split\}": "{aligned}",
        r"\{smallmatrix\}": "{matrix}",
    }.items()
}
# Chromium gives the bracket of `\big)^2` its size only inside a row.
SIZED_BASE = re.compile(r"(?:(?<=<msu[bp]>)|(?<=<msubsup>))<mo [^>]*minsize[^>]*>[^<]*</mo>")
LABEL = re.compile(r"(\\(?:label|eqref))\s*\{([^{}]*)\}")


class TexError(Exception):
    def __init__(self, index: int, message: str) -> None:
        super().__init__(message)
        self.index = index  # of the formula at fault


class Typesetter:
    """Typesets with a dictionary's macros. Those that do not work are left out, and listed in `problems`."""

    def __init__(self, macros: Sequence[Macro]) -> None:
        self.problems: list[Problem] = []
        self.refused: set[str] = set()  # the names of those macros
        self._defaults = {macro.name: macro.default for macro in macros if macro.default is not None}
        self._fragments = {macro.name: macro for macro in macros if macro.is_fragment}
        usable = {macro.name: macro for macro in macros if not macro.is_fragment}
        while True:
            bodies = BUILT_IN | {name: self._plainer(_body(macro)) for name, macro in usable.items()}
            try:
                self._converter = LatexToMathML(
                    macros=bodies, fancy_error=False, allow_unreliable_rendering=True
                )
                break
            except LatexError as error:
                index, _, reason = str(error).removeprefix("macro").split(":", 2)
                bad = usable.pop(list(bodies)[int(index)])
                self.refused.add(bad.name)
                self.problems.append(Problem(bad.place, f"\\{bad.name} cannot be typeset:{reason}"))
        self.typeset = lru_cache(maxsize=50_000)(self._typeset)

    def _typeset(self, formulas: tuple[Formula, ...]) -> list[str]:
        """The formulas of one text, which share their equation numbers and labels."""
        plainer = [(self._plainer(tex), display) for tex, display in formulas]
        try:
            results = self._converter.convert_all(plainer)
        except LatexError:
            raise next(filter(None, (self.fault(*each) for each in enumerate(formulas)))) from None
        for index, mathml in enumerate(results):
            if "(??)" in mathml:
                raise TexError(index, r"\eqref names no \label of a numbered equation in this text")
        return [SIZED_BASE.sub(r"<mrow>\g<0></mrow>", mathml) for mathml in results]

    def fault(self, index: int, formula: Formula) -> TexError | None:
        """What is wrong with one formula, taken alone."""
        try:
            self._converter.convert_with_local_state(self._plainer(formula[0]), displaystyle=formula[1])
        except LatexError as error:
            return TexError(index, str(error).split(": ", 1)[-1].rstrip("."))
        return None

    def _plainer(self, tex: str) -> str:
        """The same formula in the part of TeX that math-core knows."""
        if "\\" not in tex:
            return tex
        tex = without_comments(tex)
        if self._fragments:
            tex = with_fragments(tex, self._fragments)
        for name, default in self._defaults.items():
            tex = _with_argument(tex, name, default)
        for lacking, known in RESPELLED.items():
            tex = lacking.sub(known, tex)
        tex = LABEL.sub(lambda match: f"{match[1]}{{{plain_label(match[2])}}}", tex)
        if "{eqnarray" in tex:
            tex = re.sub(r"&([^&]*)&", r"&\1 ", tex).replace("{eqnarray", "{align")
        if r"\tag" in tex and not tex.startswith(r"\begin"):
            tex = rf"\begin{{equation}}{tex}\end{{equation}}"
        return _math_out_of_text(tex) if "$" in tex else tex


def as_text(mathml: str) -> str:
    return unescape(re.sub("<[^>]*>", "", mathml))


def _body(macro: Macro) -> str:
    """math-core counts a macro's arguments by those that it uses, so the last one has to appear."""
    is_unused = macro.count and f"#{macro.count}" not in macro.body
    return rf"\vphantom{{#{macro.count}}}{macro.body}" if is_unused else macro.body


def plain_label(label: str) -> str:
    """A label in the characters that math-core takes. Different labels stay different. It is also the id."""
    return re.sub(r"[^a-zA-Z0-9:-]", lambda match: f".{ord(match[0]):x}.", label.strip())


def _with_argument(tex: str, name: str, default: str) -> str:
    """Make a macro's optional argument an ordinary one."""
    call = re.compile(rf"\\{name}(?![a-zA-Z])(?:\[([^\]]*)\])?")
    return call.sub(lambda match: f"\\{name}{{{default if match[1] is None else match[1]}}}", tex)


def _math_out_of_text(tex: str) -> str:
    r"""`\text{if $x$ is}` becomes `\text{if }{x}\text{ is}`."""
    for match in reversed(list(re.finditer(r"\\text[a-z]*\s*(?=\{)", tex))):
        if end := group_end(tex, match.end()):
            parts = re.split(r"(?<!\\)\$", tex[match.end() + 1 : end - 1])
            groups = (f"{'' if i % 2 else match[0]}{{{part}}}" for i, part in enumerate(parts) if part)
            tex = tex[: match.start()] + "".join(groups) + tex[end:]
    return tex

"""The formulas of a demo's prose, where one that cannot be typeset must not hold up the others."""

from collections.abc import Sequence
from functools import lru_cache

from markupsafe import Markup

from site_gen.problems import Place
from site_gen.read.model import Dictionary
from site_gen.tex.macros import DEFINITION, Macro, definition_at, parse_macros
from site_gen.tex.typesetter import Formula, TexError, Typesetter

MOST_RETRIES = 20


class DemoFormulas:
    """They share equation numbers, and the macros that any of them defines, as they do in Jupyter."""

    def __init__(self, formulas: Sequence[Formula], dictionary: Dictionary) -> None:
        macros: list[Macro] = []
        bare = {each: (_without_definitions(each[0], macros), each[1]) for each in formulas}
        self.typesetter = _typesetter(dictionary.macros, tuple(macros)) if macros else dictionary.typesetter
        self.outcomes: dict[Formula, Markup | TexError] = {
            each: Markup() for each in bare if not bare[each][0]
        }
        self.outcomes |= {each: error for each in bare if (error := self.typesetter.fault(0, bare[each]))}
        for _ in range(MOST_RETRIES):
            sound = [each for each in bare if each not in self.outcomes]
            try:
                typeset = self.typesetter.typeset(tuple(bare[each] for each in sound))
            except TexError as error:
                self.outcomes[sound[error.index]] = error
            else:
                self.outcomes.update(zip(sound, map(Markup, typeset), strict=True))
                break

    def typeset(self, formula: Formula) -> Markup | TexError:
        try:
            return (
                self.outcomes[formula]
                if formula in self.outcomes
                else Markup(self.typesetter.typeset((formula,))[0])
            )
        except TexError as error:
            return error


@lru_cache(maxsize=64)
def _typesetter(shared: str, own: tuple[Macro, ...]) -> Typesetter:
    return Typesetter([*parse_macros(shared, []), *own])


def _without_definitions(tex: str, macros: list[Macro]) -> str:
    while (head := DEFINITION.search(tex)) and (found := definition_at(tex, head.start(), Place(""))):
        macros.append(found[0])
        tex = tex[: head.start()] + tex[found[1] :]
    return tex.strip()

"""Which macros go to `macros.tex`, and formulas that the site can typeset with them."""

import re
from collections.abc import Collection, Mapping, Sequence

from site_gen.latex.convert import units
from site_gen.latex.languages import babel
from site_gen.latex.scan.expansion import expanded
from site_gen.latex.scan.source import AT, Call, Source, substitute
from site_gen.latex.scan.terms import FORMS
from site_gen.problems import Problems
from site_gen.tex.macros import COMMAND, Macro
from site_gen.tex.typesetter import Formula, TexError, Typesetter, as_text


class Formulas:
    """Decides which macros are exported to `macros.tex`, and checks that formulas can be typeset."""

    def __init__(
        self,
        macros: Mapping[str, Macro],
        own_units: Mapping[str, Macro],
        kept: Sequence[Macro],
        taken: Collection[str],
    ) -> None:
        """Sort the sources' `macros` into those that are exported and those that are expanded in formulas.

        `kept` are the dictionary's own macros, and `taken` the names that mean something else there.
        """
        self.macros, self._units = macros, own_units
        fragments = {name for name, macro in macros.items() if macro.is_fragment}
        internal = {name for name in macros if AT in name}
        refused = Typesetter([*macros.values()]).refused
        unfit = _with_users({*FORMS, "demovalue", *fragments, *refused, *taken, *internal}, macros)
        # What cannot go to macros.tex is written out in the formulas that use it.
        self.to_expand = {name: m for name, m in macros.items() if name in unfit and name not in FORMS}
        self.exported = [macro for name, macro in macros.items() if name not in unfit]
        self._typesetter = Typesetter([*self.exported, *kept])
        # Besides the sources' macros, this is all that the conversion of a formula depends on.
        self.settings = [*self.to_expand, *(macro.definition for macro in kept)]

    def typesettable(self, source: Source, display: bool) -> str:
        """Return a formula as typed if it can be typeset, or else with its macros and units expanded.

        Raise `Problems` if neither form can be typeset.
        """
        if not self._error_in(source, display):
            return source.tex
        # Within a unit, siunitx's \m and \s come before the authors' own.
        source = self._without_units(source)
        source = expanded(source, {**babel.OPERATORS, **self.macros})
        source = self._without_units(source)  # A macro may have brought in further units.
        if error := self._error_in(source, display):
            raise Problems.at(source.place, f"this formula cannot be typeset: {error}")
        return source.tex

    def _error_in(self, source: Source, display: bool) -> TexError | None:
        """Return the error that typesetting a formula gives, or None."""
        return self._typesetter.error_in(0, (without_values(source.tex), display))

    def _without_units(self, source: Source) -> Source:
        """Return a formula with the commands of siunitx replaced by ordinary math."""
        signatures = {
            name: signature for name, signature in units.SIGNATURES.items() if name not in self.macros
        }
        own = {name: macro for name, macro in self.macros.items() if name not in units.NAMES}
        own |= self._units

        def as_math(call: Call) -> str:
            args = [expanded(argument, own) for argument in call.args]
            return units.formula(call.name, args)

        return substitute(source, signatures, as_math)

    def number(self, label: str, formulas: Sequence[Formula]) -> str | None:
        """Return the number that the site will give to a labelled equation among `formulas`, or None."""
        displayed = [(tex, is_displayed) for tex, is_displayed in formulas if is_displayed]
        reference = (rf"\eqref{{{label}}}", False)
        try:
            *_, mathml = self._typesetter.typeset((*displayed, reference))
        except TexError:
            return None
        return as_text(mathml).strip("()")


def without_values(tex: str) -> str:
    r"""Return a formula with a number in place of each `\demovalue`, so that it can be typeset on trial."""
    return re.sub(r"\\demovalue\s*(?:\[[^\]]*\]\s*)?\{[^{}]*\}", "{0}", tex)


def _with_users(names: set[str], macros: Mapping[str, Macro]) -> set[str]:
    """Return the names, plus those of all macros that depend on them directly or indirectly."""
    users = {name for name, macro in macros.items() if names.intersection(COMMAND.findall(macro.body))}
    return names if users <= names else _with_users(names | users, macros)

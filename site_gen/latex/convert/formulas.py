"""Which macros go to `macros.tex`, and formulas that the site can typeset with them."""

import re
from collections.abc import Collection, Mapping, Sequence

from site_gen.latex.convert import units
from site_gen.latex.languages import babel
from site_gen.latex.scan.expansion import expand_formula
from site_gen.latex.scan.source import SPELLED_AT_SIGN, Call, Source, substitute
from site_gen.latex.scan.terms import FORM_BY_COMMAND
from site_gen.problems import Problems
from site_gen.tex.macros import COMMAND, Macro
from site_gen.tex.typesetter import Formula, TexError, Typesetter, as_text

# This matches `\demovalue[.2f]{fit.error}`.
DEMOVALUE_CALL = re.compile(r"\\demovalue\s*(?:\[[^\]]*\]\s*)?\{[^{}]*\}")


class Formulas:
    """Decides which macros are exported to `macros.tex`, and checks that formulas can be typeset."""

    def __init__(
        self,
        macros: Mapping[str, Macro],
        own_units: Mapping[str, Macro],
        dictionary_macros: Sequence[Macro],
        reserved_names: Collection[str],
    ) -> None:
        """Sort the sources' `macros` into those that are exported and those that are expanded in formulas.

        `own_units` are the units that the sources declare for siunitx. `dictionary_macros` are the
        dictionary's own, and `reserved_names` mean something else there.
        """
        self.macros = macros
        self._own_units = own_units
        self.exported_macros: list[Macro] = []
        # What cannot go to macros.tex is written out in the formulas that use it.
        self.macros_to_expand: dict[str, Macro] = {}
        unexportable_names = _unexportable_names(macros, reserved_names)
        for name, macro in macros.items():
            if name not in unexportable_names:
                self.exported_macros.append(macro)
            elif (
                name not in FORM_BY_COMMAND
            ):  # A glossary command such as \gls is replaced by its rule instead.
                self.macros_to_expand[name] = macro

        self._typesetter = Typesetter([*self.exported_macros, *dictionary_macros])
        # Besides the sources' macros, this is all that the conversion of a formula depends on.
        dictionary_definitions = [macro.definition for macro in dictionary_macros]
        self.settings = [*self.macros_to_expand, *dictionary_definitions]

    def typesettable_tex(self, source: Source, is_display: bool) -> str:
        """Return a formula as typed if it can be typeset, or else with its macros and units expanded.

        Raise `Problems` if neither form can be typeset.
        """
        if not self._error_in(source, is_display):
            return source.tex

        # Within a unit, siunitx's \m and \s come before the authors' own.
        source = self._without_units(source)
        source = expand_formula(source, {**babel.OPERATORS, **self.macros})
        source = self._without_units(source)  # A macro may have brought in further units.
        error = self._error_in(source, is_display)
        if error:
            raise Problems.at(source.place, f"this formula cannot be typeset: {error}")
        return source.tex

    def _error_in(self, source: Source, is_display: bool) -> TexError | None:
        """Return the error that typesetting a formula gives, or None."""
        formula = (with_dummy_values(source.tex), is_display)
        return self._typesetter.error_in(0, formula)

    def _without_units(self, source: Source) -> Source:
        """Return a formula with the commands of siunitx replaced by ordinary math."""
        # An author's macro overrides a command such as \num, but not a unit such as \m inside that command.
        signatures = {
            name: signature for name, signature in units.SIGNATURES.items() if name not in self.macros
        }
        macros_in_arguments = {name: macro for name, macro in self.macros.items() if name not in units.NAMES}
        macros_in_arguments |= self._own_units

        def as_math(call: Call) -> str:
            args = [expand_formula(argument, macros_in_arguments) for argument in call.args]
            return units.command_tex(call.name, args)

        return substitute(source, signatures, as_math)

    def equation_number(self, label: str, formulas: Sequence[Formula]) -> str | None:
        """Return the number that the site will give to a labelled equation among `formulas`, or None."""
        # The typesetter assigns the numbers, so it is given the equations and then a reference to the label.
        equations = [(tex, is_display) for tex, is_display in formulas if is_display]
        reference: Formula = (rf"\eqref{{{label}}}", False)
        try:
            *_, reference_mathml = self._typesetter.typeset((*equations, reference))
        except TexError:
            return None
        return as_text(reference_mathml).strip("()")


def with_dummy_values(tex: str) -> str:
    r"""Return a formula with a number in place of each `\demovalue`, so that it can be typeset on trial."""
    return DEMOVALUE_CALL.sub("{0}", tex)


def _with_dependent_macros(names: set[str], macros: Mapping[str, Macro]) -> set[str]:
    """Return the names, plus those of all macros that depend on them directly or indirectly."""
    dependent_names = set()
    for name, macro in macros.items():
        commands_in_body = COMMAND.findall(macro.body)
        if names.intersection(commands_in_body):
            dependent_names.add(name)
    if dependent_names.issubset(names):
        return names
    return _with_dependent_macros(names | dependent_names, macros)


def _unexportable_names(macros: Mapping[str, Macro], reserved_names: Collection[str]) -> set[str]:
    """Return the names that `macros.tex` must not define, and those of the macros that depend on them."""
    fragment_names = {name for name, macro in macros.items() if macro.is_fragment}
    names_with_at_sign = {name for name in macros if SPELLED_AT_SIGN in name}
    untypesettable_names = Typesetter(list(macros.values())).refused_macro_names
    importer_commands = {
        *FORM_BY_COMMAND,
        "demovalue",
    }  # The importer replaces these, so the site never sees them.
    names = importer_commands.union(fragment_names, names_with_at_sign, untypesettable_names, reserved_names)
    return _with_dependent_macros(names, macros)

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

GLOSSARY_COMMANDS = frozenset(FORM_BY_COMMAND)  # These are the names of `\gls` and its relatives.
# This matches `\demovalue[.2f]{fit.error}`.
DEMOVALUE_CALL = re.compile(r"\\demovalue\s*(?:\[[^\]]*\]\s*)?\{[^{}]*\}")


class Formulas:
    """Decides which macros are exported to `macros.tex`, and checks that formulas can be typeset."""

    def __init__(
        self,
        macros: Mapping[str, Macro],
        declared_units: Mapping[str, Macro],
        dictionary_macros: Sequence[Macro],
        reserved_names: Collection[str],
    ) -> None:
        """Sort the sources' `macros` into those that are exported and those that are expanded in formulas.

        `declared_units` are the units that the sources add to siunitx. `dictionary_macros` are the
        dictionary's own, and `reserved_names` mean something else there.
        """
        self.macros = macros
        self._declared_units = declared_units

        unexportable_names = _unexportable_names(macros, reserved_names)
        self.exported_macros = [macro for name, macro in macros.items() if name not in unexportable_names]
        self._typesetter = Typesetter([*self.exported_macros, *dictionary_macros])

        # A glossary command such as \gls is not expanded, since it has a conversion rule of its own.
        names_to_expand = unexportable_names - GLOSSARY_COMMANDS
        self.macros_to_expand = {name: macro for name, macro in macros.items() if name in names_to_expand}

        dictionary_definitions = [macro.definition for macro in dictionary_macros]
        # Cached conversions are valid only while these macro names and definitions are unchanged.
        self.cache_inputs = [*self.macros_to_expand, *dictionary_definitions]

    def typesettable_tex(self, source: Source, is_display: bool) -> str:
        """Return a formula as typed if it can be typeset, or else with its macros and units expanded.

        Raise `Problems` if neither form can be typeset.
        """
        if not self._error_in(source, is_display):
            return source.text_without_comments

        # Units are replaced first, or an author's macro named \m would be expanded in \si{\m} too.
        source = self._without_units(source)
        source = expand_formula(source, {**babel.OPERATORS, **self.macros})
        source = self._without_units(source)  # A macro may have brought in further units.
        error = self._error_in(source, is_display)
        if error:
            raise Problems.at(source.place, f"this formula cannot be typeset: {error}")
        return source.text_without_comments

    def _error_in(self, source: Source, is_display: bool) -> TexError | None:
        """Return the error that typesetting a formula gives, or None."""
        formula = (with_dummy_values(source.text_without_comments), is_display)
        # The index only tells which of several formulas has the error, and here there is just one.
        return self._typesetter.error_in(index=0, formula=formula)

    def _without_units(self, source: Source) -> Source:
        """Return a formula with the commands of siunitx replaced by ordinary math."""
        # If the authors define a macro such as \num themselves, it is not siunitx's command.
        signatures = {
            name: signature for name, signature in units.SIGNATURES.items() if name not in self.macros
        }
        # In the arguments of a command, \m means the metre even if the authors have a macro of that name.
        macros_in_arguments = {name: macro for name, macro in self.macros.items() if name not in units.NAMES}
        macros_in_arguments |= self._declared_units

        def as_math(call: Call) -> str:
            args = [expand_formula(argument, macros_in_arguments) for argument in call.args]
            return units.command_tex(call.name, args)

        return substitute(source, signatures, as_math)

    def equation_number(self, label: str, formulas: Sequence[Formula]) -> str | None:
        """Return the number that the site will give to a labelled equation among `formulas`, or None."""
        # The typesetter assigns the numbers, so it is given the equations and then a reference to the label.
        equations = [(tex, is_display) for tex, is_display in formulas if is_display]
        inline_reference: Formula = (rf"\eqref{{{label}}}", False)
        try:
            *_, reference_mathml = self._typesetter.typeset((*equations, inline_reference))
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
    # The importer replaces these commands, so the site never sees them.
    names = {*GLOSSARY_COMMANDS, "demovalue"}
    names.update(reserved_names)
    # A fragment is half of a pair, such as a macro for \left(, and cannot be typeset alone.
    names.update(name for name, macro in macros.items() if macro.is_fragment)
    # A name with an @ in it is internal to a package.
    names.update(name for name in macros if SPELLED_AT_SIGN in name)

    trial_typesetter = Typesetter(list(macros.values()))
    names.update(trial_typesetter.refused_macro_names)
    return _with_dependent_macros(names, macros)

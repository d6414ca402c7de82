"""The entries that LaTeX's `glossaries` package defines, and the words that its commands print for them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from site_gen.latex.scan.source import ABSENT, Source, arguments, options, stray_brace_offset
from site_gen.problems import Place, Problem, Problems
from site_gen.tex.macros import Macro, join_tex

ENTRY_SIGNATURE = "{{"  # The arguments are {label}{options}.
LONG_ENTRY_SIGNATURE = "*{{{"  # The arguments are *{label}{options}{description}.
NEWACRONYM_SIGNATURE = "[{{{"  # The arguments are [options]{label}{short}{long}.
ACRONYM_PACKAGE_SIGNATURE = "{[{"  # The arguments are {label}[short]{long}.
PRINT_SIGNATURE = "*+[{"  # The arguments are an optional * or +, and [options]{label}.
PRINT_WITH_ENDING_SIGNATURE = "*+[{]"  # An optional ending follows, as in \gls{label}['s].
ACRONYM_PACKAGE_COMMANDS = ("acro", "acrodef", "newacro")  # These define a term in the package acronym.
# The commands that define a term, with their signatures.
TERM_DEFINITIONS = {
    "newglossaryentry": ENTRY_SIGNATURE,
    "provideglossaryentry": ENTRY_SIGNATURE,
    "longnewglossaryentry": LONG_ENTRY_SIGNATURE,
    "longprovideglossaryentry": LONG_ENTRY_SIGNATURE,
    "newacronym": NEWACRONYM_SIGNATURE,
    "newabbreviation": NEWACRONYM_SIGNATURE,
    "DeclareAcronym": ENTRY_SIGNATURE,  # This belongs to the package acro.
    **dict.fromkeys(ACRONYM_PACKAGE_COMMANDS, ACRONYM_PACKAGE_SIGNATURE),
}


def _package_macro(name: str, argument_count: int, body: str) -> Macro:
    """Return a macro of the package `glossaries`. Its first argument, if any, is optional and empty."""
    default_of_first_argument = "" if argument_count > 0 else None
    outside_the_sources = Place(path="")
    return Macro(name, body, default_of_first_argument, outside_the_sources, argument_count)


# The package's other ways to define an entry, which the authors' own macros of these names replace.
DEFINING_MACROS = {
    name: _package_macro(name, argument_count, body)
    for name, (argument_count, body) in {
        "newterm": (2, r"\newglossaryentry{#2}{type=index,name={#2},description={\nopostdesc},#1}"),
        "glsxtrnewsymbol": (3, r"\newglossaryentry{#2}{type=symbols,name={#3},#1}"),
        "glsxtrnewnumber": (3, r"\newglossaryentry{#2}{type=numbers,name={#3},#1}"),
        "newentry": (0, r"\newglossaryentry"),
        "newabbr": (0, r"\newabbreviation"),
        "newsym": (0, r"\glsxtrnewsymbol"),
        "newnum": (0, r"\glsxtrnewnumber"),
    }.items()
}
# This matches a line that starts with a command such as "\newacronym". It does not match an \acro with only
# one argument, since authors often have such a macro of their own.
NEXT_DEFINITION = re.compile(
    rf"^[ \t]*\\(?!acro\{{[^{{}}]*\}}[^\[{{])(?:{'|'.join(TERM_DEFINITIONS)})\b", re.M
)
# This matches a line that starts with a statement which cannot be part of a term, such as "\end{document}".
NEXT_STATEMENT = re.compile(
    r"^\\(?:(?:input|include|usepackage|newcommand|bibliography|addbibresource)\b|(?:begin|end)\{document\})",
    re.M,
)
# This matches a field that names a term and has no inner braces, such as "plural={matrices}".
SIMPLE_NAME_FIELD = re.compile(r"\b(?P<field>name|text|plural)\s*=\s*\{(?P<value>[^{}]*)\}")

LINK_FIELDS = ("parent", "alias", "see", "seealso")  # These fields hold the labels of other terms.
# The commands that print each form of a term.
_COMMANDS_BY_FORM = {
    "text": "gls glstext glsentrytext glsfmttext cgls",
    "plural": "glspl glsplural glsentryplural glsfmtplural cglspl",
    "name": "glsname glsentryname glsfmtname",
    "first": "glsfirst glsentryfirst",
    "firstplural": "glsfirstplural glsentryfirstplural",
    "short": "acrshort glsxtrshort glsentryshort glsfmtshort",
    "shortplural": "acrshortpl glsxtrshortpl glsentryshortpl",
    "long": "acrlong glsxtrlong glsentrylong glsfmtlong",
    "longplural": "acrlongpl glsxtrlongpl glsentrylongpl",
    "full": "acrfull glsxtrfull glsentryfull",
    "fullplural": "acrfullpl glsxtrfullpl glsentryfullpl",
    "symbol": "glssymbol glsentrysymbol",
    "symbolplural": "glssymbolplural glsentrysymbolplural",
    "description": "glsdesc glsentrydesc",
    "descriptionplural": "glsdescplural glsentrydescplural",
    "user1": "glsuseri glsentryuseri",
    "user2": "glsuserii glsentryuserii",
    "user3": "glsuseriii glsentryuseriii",
    "user4": "glsuseriv glsentryuseriv",
    "user5": "glsuserv glsentryuserv",
    "user6": "glsuservi glsentryuservi",
}
_COMMAND_BY_SHORTCUTS = {
    "ac ab": "gls",
    "acs acsu as": "acrshort",
    "acl aclu al": "acrlong",
    "acf acfi af": "acrfull",
}


def _forms_by_command() -> dict[str, str]:
    r"""Return the form of a term, such as its "plural" or its "symbol", that each command prints.

    A command has three spellings, which differ in their first three letters: `glspl`, `Glspl` and `GLSpl`.
    """
    forms: dict[str, str] = {}
    for form, commands in _COMMANDS_BY_FORM.items():
        for command in commands.split():
            for change_case in (str.lower, str.capitalize, str.upper):
                spelling = _with_first_letters_in_case(command, change_case)
                forms[spelling] = form
    return forms


def _with_first_letters_in_case(command: str, change_case: Callable[[str], str]) -> str:
    """Return a command with its first three letters in another case. "glspl" and `str.upper` give "GLSpl"."""
    return change_case(command[:_CASED_LETTER_COUNT]) + command[_CASED_LETTER_COUNT:]


def _signature(command: str) -> str:
    r"""Return the signature, or list of argument kinds, of a command that prints a term, such as `\gls`."""
    takes_ending = not command.lower().startswith(("glsentry", "glsfmt"))
    return PRINT_WITH_ENDING_SIGNATURE if takes_ending else PRINT_SIGNATURE


def _commands_by_shortcut() -> dict[str, str]:
    r"""Return the command that each shortcut stands for, such as `\Glspl` for "Acp"."""
    commands: dict[str, str] = {}
    for shortcuts, command in _COMMAND_BY_SHORTCUTS.items():
        for shortcut in shortcuts.split():
            commands |= _spellings_of_shortcut(shortcut, command)
    return commands


def _spellings_of_shortcut(shortcut: str, command: str) -> dict[str, str]:
    r"""Return the command for a shortcut and for its plural, in lower case, capitalized and in upper case.

    For "ac" and "gls", the result maps "ac" to `\gls`, "acp" to `\glspl`, "Ac" to `\Gls`, and so on.
    """
    plural_shortcut = f"{shortcut}p"
    commands = {}
    for change_case in (str.lower, str.capitalize, str.upper):
        command_in_same_case = _with_first_letters_in_case(command, change_case)
        commands[change_case(shortcut)] = f"\\{command_in_same_case}"
        commands[change_case(plural_shortcut)] = f"\\{command_in_same_case}pl"
    return commands


# The case of a command's first letters, as in \Gls or \ACRshort, sets the case of what it prints.
_CASED_LETTER_COUNT = len("gls")
FORM_BY_COMMAND = _forms_by_command()
SIGNATURES = {command: _signature(command) for command in FORM_BY_COMMAND}
SHORTCUTS = _commands_by_shortcut()


@dataclass(frozen=True)
class GlossaryTerm:
    """A glossary entry or acronym as LaTeX defines it, before conversion."""

    label: str  # The term's key in LaTeX.
    fields: Mapping[str, Source]
    source: Source
    is_sound: bool = True  # False if the definition is malformed, so that only some fields were recovered.

    @classmethod
    @lru_cache(maxsize=10_000)  # Under `serve`, most definitions are as they were at the last import.
    def defined_by(cls, command: str, args: tuple[Source, ...], source: Source) -> "GlossaryTerm":
        r"""Return the term that a command such as `\newacronym` defines with these arguments."""
        signature = TERM_DEFINITIONS[command]
        if signature == NEWACRONYM_SIGNATURE:
            option_list, label, short, long = args
            glossary_type = r"\acronymtype" if command == "newacronym" else r"\glsxtrabbrvtype"
            fields = {"short": short, "long": long, "type": Source(glossary_type, source.place)}
            fields.update(options(option_list))
        elif signature == LONG_ENTRY_SIGNATURE:
            _star, label, option_list, description = args
            fields = options(option_list)
            fields["description"] = description
        elif signature == ACRONYM_PACKAGE_SIGNATURE:
            label, short, long = args
            fields = _acronym_package_fields(label, {"short": short, "long": long}, source)
        else:  # The signature is `ENTRY_SIGNATURE`.
            label, option_list = args
            fields = options(option_list)
            if command == "DeclareAcronym":
                fields = _acronym_package_fields(label, fields, source)
        return cls(label.collapsed_text, fields, source)

    def with_inherited_name(self, parent: "GlossaryTerm") -> "GlossaryTerm":
        """Return this term with its parent's name and plural, if it has no name of its own."""
        if self.field("name") or self.field("short"):
            return self

        inherited_fields = {"name": Source(parent.form("name"), parent.source.place)}
        if parent.field("plural"):
            inherited_fields["plural"] = Source(parent.form("plural"), parent.source.place)
        return replace(self, fields={**inherited_fields, **self.fields})

    def with_plural_endings(self, acro_settings: Mapping[str, Source]) -> "GlossaryTerm":
        r"""Return this acronym with each missing plural made from the ending that `\acsetup` has set."""
        default_plurals = {}
        for form in ("short", "long"):
            ending = acro_settings.get(f"{form}-plural-ending")
            if ending is not None and self.field(form):
                default_plurals[f"{form}plural"] = _add_ending(self.field(form), ending)
        return replace(self, fields={**default_plurals, **self.fields})

    def with_plural(self, command: str, short_plural: Source, long_plural: Source) -> "GlossaryTerm":
        r"""Return this acronym with the plurals that a command such as `\acrodefplural` gives it."""
        fields = {**self.fields, "longplural": long_plural}
        if short_plural:
            fields["shortplural"] = short_plural
        elif command == "acroplural":
            # Without a short plural, \acroplural repeats the singular, whereas the other commands add an s.
            fields["shortplural"] = self.field("short")
        return replace(self, fields=fields)

    def field(self, name: str) -> Source:
        """Return the value of a field, or `ABSENT` if the definition lacks it."""
        return self.fields.get(name, ABSENT)

    def form(self, name: str) -> str:
        """Return the LaTeX of a field such as "plural", or else the default that `glossaries` gives it."""
        if self.field(name):
            return self.field(name).text_without_comments
        if name == "symbol" or name.startswith("user"):  # A symbol and "user1" to "user6" have no default.
            return ""
        if name.endswith("plural"):
            return self._default_plural(name)
        return self._default_singular(name)

    @property
    def _is_acronym(self) -> bool:
        """Whether the term has both a short and a long form."""
        return bool(self.field("short") and self.field("long"))

    def _default_singular(self, name: str) -> str:
        """Return the LaTeX that stands in for a missing singular field, such as "text" or "first"."""
        match name:
            case "name":
                label = self.label or "entry"  # A term needs a name even if its label is empty.
                return self.field("short").text_without_comments or label.replace("_", r"\_")
            case "text":
                return self.field("short").text_without_comments or self.form("name")
            case "first" | "full" if self._is_acronym:
                return f"{self.form('long')} ({self.form('short')})"
            case "description":
                return self.field("long").text_without_comments
            case _:  # "short" and "long", and "first" or "full" of a term that is no acronym.
                return self.form("text")

    def _default_plural(self, name: str) -> str:
        """Return the LaTeX that stands in for a missing plural field, such as "plural" or "longplural".

        `self.field` gives only what the author has written, whereas `self.form` falls back on a default.
        """
        if name in ("firstplural", "fullplural") and self._is_acronym:
            return f"{self.form('longplural')} ({self.form('shortplural')})"
        if name == "firstplural" and self.field("first"):
            return self.form("first") + "s"
        if name == "longplural":
            return self.form("long") + "s"
        if name in ("symbolplural", "descriptionplural"):
            return self.form(name.removesuffix("plural"))

        written_plural = self.field("plural") or self.field("shortplural")
        if written_plural:
            return written_plural.text_without_comments
        return self.form("text") + "s"

    def printed_by(self, command: str, ending: str = "") -> str:
        r"""Return the LaTeX that a command such as `\Glspl` prints after the term's first use.

        `ending` is the command's last optional argument, as in `\gls{label}['s]`.
        """
        form = FORM_BY_COMMAND[command]
        if form in ("full", "fullplural") and self.field("long"):
            is_plural = form == "fullplural"
            long_form = self.form("longplural" if is_plural else "long")
            short_form = self.form("shortplural" if is_plural else "short")
            tex = f"{long_form}{ending} ({short_form})"
        else:
            tex = self.form(form) + ending

        if not tex:
            return ""
        return _in_case_of_command(tex, command)


def _in_case_of_command(tex: str, command: str) -> str:
    r"""Return LaTeX text in upper case if the command is like `\GLS`, or capitalized if like `\Gls`."""
    first_letters = command[:_CASED_LETTER_COUNT]  # These are "GLS" in \GLSpl, and "Acr" in \Acrshort.
    if first_letters.isupper():
        return rf"\MakeUppercase{{{tex}}}"
    if first_letters[0].isupper():
        return _capitalized_tex(tex)
    return tex


def _capitalized_tex(tex: str) -> str:
    """Return LaTeX text with its first letter in upper case."""
    if tex[0].isalpha():
        return tex[0].upper() + tex[1:]
    return rf"\makefirstuc{{{tex}}}"  # The first letter may be inside a command or a group.


def _acronym_package_fields(label: Source, fields: dict[str, Source], source: Source) -> dict[str, Source]:
    """Return the fields of an acronym of the package acro or acronym, as `glossaries` would have them."""
    short_form = fields.get("short") or label
    fields_with_plurals = _with_acro_plurals({**fields, "short": short_form})
    default_type = Source(r"\acronymtype", source.place)
    return {"type": default_type, **fields_with_plurals}


def _with_acro_plurals(acro_fields: Mapping[str, Source]) -> dict[str, Source]:
    """Return the fields sorted by name, with the plural options of the package acro replaced by plurals.

    In acro, `short-plural` is an ending, and `short-plural-form` a whole word. The same goes for `long`.
    For example, `short=GP, short-plural=s` gives `short=GP, shortplural=GPs`.
    """
    fields = dict(acro_fields)
    ending_of_both_forms = fields.pop("plural", None)
    if "plural-form" in fields:  # In acro, this is another name for `long-plural-form`.
        long_plural = fields.pop("plural-form")
        fields.setdefault("long-plural-form", long_plural)

    given_forms = [form for form in ("short", "long") if form in fields]
    for form in given_forms:
        ending = fields.pop(f"{form}-plural", ending_of_both_forms)
        whole_plural = fields.pop(f"{form}-plural-form", None)
        if whole_plural:
            fields[f"{form}plural"] = whole_plural
        elif ending is not None:
            fields[f"{form}plural"] = _add_ending(fields[form], ending)
    return dict(sorted(fields.items()))


def _add_ending(singular: Source, ending: Source) -> Source:
    """Return the plural that a singular and an ending make, with the place of the ending."""
    return Source(join_tex(singular.text_without_comments, ending.text_without_comments), ending.place)


def read_term(command: str, source: Source, is_inside_group: bool, problems: list[Problem]) -> GlossaryTerm:
    r"""Return the term that a command such as `\newacronym` defines at the start of `source`.

    If its braces are unbalanced, that is added to `problems`, and the term has only what can be recovered.
    """
    # The source is cut at the next definition, so that a missing brace cannot swallow that one too.
    next_definition = NEXT_DEFINITION.search(source.text, pos=1)  # This definition itself is at offset 0.
    if next_definition:
        source = source[: next_definition.start()]

    try:
        return _read_balanced_term(command, source, is_inside_group)
    except Problems as failure:
        label = _read_label(command, source)
        for problem in failure.problems:
            problems.append(Problem(problem.place, f"{problem.message}; '{label}' stays as source"))
        return _recover_term(label, source)


def _read_balanced_term(command: str, source: Source, is_inside_group: bool) -> GlossaryTerm:
    """Return the term that is defined at the start of `source`, or raise `Problems` for unbalanced braces."""
    arguments_start = len(f"\\{command}")
    args, end = arguments(source, arguments_start, TERM_DEFINITIONS[command])
    # A stray } after the definition is an error only outside a group, since inside one it may end the group.
    if not is_inside_group and _continues_to_stray_brace(source[end:]):
        raise Problems.at(source.place_of(end), "unbalanced }: the definition ends too early")
    return GlossaryTerm.defined_by(command, args, source[:end])


def _continues_to_stray_brace(text_after_definition: Source) -> bool:
    """Return whether a definition seems to go on after its end, up to a brace that closes nothing.

    In `{name={a}}, plural={b}}`, one `}` too many has cut off `, plural={b}}`.
    """
    brace_offset = stray_brace_offset(text_after_definition)
    if brace_offset is None:
        return False
    text_before_brace = text_after_definition[:brace_offset]
    if not text_before_brace:  # The brace follows at once, so nothing has been cut off.
        return False
    return not NEXT_STATEMENT.search(text_before_brace.text)


def _read_label(command: str, definition: Source) -> str:
    """Return a definition's label, which is its first mandatory argument, without reading any later one."""
    signature = TERM_DEFINITIONS[command]
    label_index = signature.index("{")
    signature_through_label = signature[: label_index + 1]
    arguments_start = len(f"\\{command}")
    args, _end = arguments(definition, arguments_start, signature_through_label)
    return args[label_index].collapsed_text


def _recover_term(label: str, source: Source) -> GlossaryTerm:
    """Return the term for a malformed definition, with those of its names that can still be read."""
    next_statement = NEXT_STATEMENT.search(source.text)
    if next_statement:
        source = source[: next_statement.start()]

    fields = {}
    for field_match in SIMPLE_NAME_FIELD.finditer(source.text):
        value_start, value_end = field_match.span("value")
        fields[field_match["field"]] = source[value_start:value_end]
    return GlossaryTerm(label, fields, source, is_sound=False)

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
ACRONYM_SIGNATURE = "[{{{"  # The arguments are [options]{label}{short}{long}.
ACRO_SIGNATURE = "{[{"  # The arguments are {label}[short]{long}.
# The commands that define a term, with their signatures.
TERM_DEFINITIONS = {
    "newglossaryentry": ENTRY_SIGNATURE,
    "provideglossaryentry": ENTRY_SIGNATURE,
    "longnewglossaryentry": LONG_ENTRY_SIGNATURE,
    "longprovideglossaryentry": LONG_ENTRY_SIGNATURE,
    "newacronym": ACRONYM_SIGNATURE,
    "newabbreviation": ACRONYM_SIGNATURE,
    "DeclareAcronym": ENTRY_SIGNATURE,  # This belongs to the package acro, and the next three to acronym.
    **dict.fromkeys(["acro", "acrodef", "newacro"], ACRO_SIGNATURE),
}


def _package_macro(name: str, argument_count: int, body: str) -> Macro:
    """Return a macro of the package `glossaries`. Its first argument, if it has any, is optional."""
    default = "" if argument_count else None
    return Macro(name, body, default, Place(""), argument_count)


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
    r"""Return the form that each command prints, keyed by spellings such as `glspl`, `Glspl` and `GLSpl`."""
    forms: dict[str, str] = {}
    for form, commands in _COMMANDS_BY_FORM.items():
        for command in commands.split():
            for change_case in (str.lower, str.capitalize, str.upper):
                forms[_with_prefix_case(command, change_case)] = form
    return forms


def _with_prefix_case(command: str, change_case: Callable[[str], str]) -> str:
    """Return a command's name with the case of its prefix changed. "glspl" and `str.upper` give "GLSpl"."""
    return change_case(command[:_PREFIX_LENGTH]) + command[_PREFIX_LENGTH:]


def _signature(command: str) -> str:
    r"""Return the signature of a command that prints a term, as in `\gls*[options]{label}[ending]`.

    `\glsentry…` and `\glsfmt…` take no ending in brackets.
    """
    takes_ending = not command.lower().startswith(("glsentry", "glsfmt"))
    return "*+[{]" if takes_ending else "*+[{"


def _commands_by_shortcut() -> dict[str, str]:
    r"""Return the command that each shortcut stands for, such as `\Glspl` for "Acp"."""
    commands = {}
    for shortcuts, command in _COMMAND_BY_SHORTCUTS.items():
        for shortcut in shortcuts.split():
            plural_shortcut = f"{shortcut}p"
            for change_case in (str.lower, str.capitalize, str.upper):
                command_in_same_case = _with_prefix_case(command, change_case)
                commands[change_case(shortcut)] = f"\\{command_in_same_case}"
                commands[change_case(plural_shortcut)] = f"\\{command_in_same_case}pl"
    return commands


_PREFIX_LENGTH = len("gls")  # The case of a command's first letters, as in \Gls or \ACRshort, has a meaning.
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
        if signature == ACRONYM_SIGNATURE:
            option_list, label, short, long = args
            glossary_type = r"\acronymtype" if command == "newacronym" else r"\glsxtrabbrvtype"
            fields = {"short": short, "long": long, "type": source.rewritten(glossary_type)}
            fields.update(options(option_list))
        elif signature == LONG_ENTRY_SIGNATURE:
            _star, label, option_list, description = args
            fields = options(option_list)
            fields["description"] = description
        elif signature == ACRO_SIGNATURE:
            label, short, long = args
            fields = _acronym_package_fields(label, {"short": short, "long": long}, source)
        else:
            label, option_list = args
            fields = options(option_list)
            if command == "DeclareAcronym":
                fields = _acronym_package_fields(label, fields, source)
        return cls(label.word, fields, source)

    def with_inherited_name(self, parent: "GlossaryTerm") -> "GlossaryTerm":
        """Return this term with its parent's name and plural, if it has no name of its own."""
        if self.field("name") or self.field("short"):
            return self

        inherited_fields = {"name": parent.source.rewritten(parent.form("name"))}
        if parent.field("plural"):
            inherited_fields["plural"] = parent.source.rewritten(parent.form("plural"))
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
        elif command == "acroplural":  # Unlike its relatives, this command then adds no s to the short form.
            fields["shortplural"] = self.field("short")
        return replace(self, fields=fields)

    def field(self, name: str) -> Source:
        """Return the value of a field, or `ABSENT` if the definition lacks it."""
        return self.fields.get(name, ABSENT)

    def form(self, name: str) -> str:
        """Return the LaTeX of a field such as "plural", or else the default that `glossaries` gives it."""
        if self.field(name):
            return self.field(name).tex
        has_no_default = name == "symbol" or name.startswith("user")
        if has_no_default:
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
                label_as_tex = self.label.replace("_", r"\_")
                return self.field("short").tex or label_as_tex or "entry"
            case "text":
                return self.field("short").tex or self.form("name")
            case "first" | "full" if self._is_acronym:
                return f"{self.form('long')} ({self.form('short')})"
            case "description":
                return self.field("long").tex
        return self.form("text")

    def _default_plural(self, name: str) -> str:
        """Return the LaTeX that stands in for a missing plural field, such as "plural" or "longplural"."""
        match name:
            case "plural" if self.field("shortplural"):
                return self.field("shortplural").tex
            case "plural":
                return self.form("text") + "s"
            case "firstplural" | "fullplural" if self._is_acronym:
                return f"{self.form('longplural')} ({self.form('shortplural')})"
            case "firstplural" if self.field("first"):
                return self.form("first") + "s"
            case "longplural":
                return self.form("long") + "s"
            case "symbolplural" | "descriptionplural":
                return self.form(name.removesuffix("plural"))
        return self.form("plural")

    def printed_by(self, command: str, ending: str = "") -> str:
        r"""Return the LaTeX that a command such as `\Glspl` prints after the term's first use.

        `ending` is the command's last optional argument, as in `\gls{label}['s]`.
        """
        form = FORM_BY_COMMAND[command]
        if form in ("full", "fullplural") and self.field("long"):
            long_form = self.form(form.replace("full", "long"))
            short_form = self.form(form.replace("full", "short"))
            tex = f"{long_form}{ending} ({short_form})"
        else:
            tex = self.form(form) + ending

        if not tex:
            return ""
        return _in_case_of_command(tex, command)


def _in_case_of_command(tex: str, command: str) -> str:
    r"""Return LaTeX text in upper case if the command is like `\GLS`, or capitalized if like `\Gls`."""
    if command[:_PREFIX_LENGTH].isupper():
        return rf"\MakeUppercase{{{tex}}}"
    if command[0].islower():
        return tex
    if tex[0].isalpha():
        return tex[0].upper() + tex[1:]
    return rf"\makefirstuc{{{tex}}}"  # The first letter may be inside a command or a group.


def _acronym_package_fields(label: Source, fields: dict[str, Source], source: Source) -> dict[str, Source]:
    """Return the fields of an acronym of the package acro or acronym, as `glossaries` would have them."""
    fields["short"] = fields.get("short") or label
    default_fields = {"type": source.rewritten(r"\acronymtype")}
    return default_fields | _with_acro_plurals(fields)


def _with_acro_plurals(fields: dict[str, Source]) -> dict[str, Source]:
    """Return the fields with the plural options of the package acro turned into whole plurals.

    `short=GP, short-plural=s` gives `short=GP, shortplural=GPs`. The option `plural` is the ending of both
    forms, but `plural-form` is the whole plural of the long form alone.
    """
    shared_ending = fields.pop("plural", None)
    if "plural-form" in fields:
        long_plural = fields.pop("plural-form")
        fields.setdefault("long-plural-form", long_plural)

    for form in fields.keys() & {"short", "long"}:
        ending = fields.pop(f"{form}-plural", shared_ending)
        whole_plural = fields.pop(f"{form}-plural-form", None)
        if whole_plural:
            fields[f"{form}plural"] = whole_plural
        elif ending is not None:
            fields[f"{form}plural"] = _add_ending(fields[form], ending)
    return dict(sorted(fields.items()))


def _add_ending(singular: Source, ending: Source) -> Source:
    """Return the plural that a singular and an ending make, with the place of the ending."""
    return ending.rewritten(join_tex(singular.tex, ending.tex))


def read_term(command: str, source: Source, is_enclosed: bool, problems: list[Problem]) -> GlossaryTerm:
    r"""Return the term that a command such as `\newacronym` defines at the start of `source`.

    Unbalanced braces are reported in `problems`, and a missing brace never swallows the next definition.
    `is_enclosed` says that the definition is inside a group, so that a closing brace may follow.
    """
    next_definition = NEXT_DEFINITION.search(source.text, pos=1)  # This definition itself is at offset 0.
    if next_definition:
        source = source[: next_definition.start()]

    signature = TERM_DEFINITIONS[command]
    arguments_start = len(f"\\{command}")
    try:
        args, end = arguments(source, arguments_start, signature)
        if not is_enclosed and _is_rest_of_definition(source[end:]):
            raise Problems.at(source.place_of(end), "unbalanced }: the definition ends too early")
        return GlossaryTerm.defined_by(command, args, source[:end])
    except Problems as failure:
        label = _read_label(source, arguments_start, signature)
        for problem in failure.problems:
            problems.append(Problem(problem.place, f"{problem.message}; '{label}' stays as source"))
        return _recover_term(label, source)


def _read_label(definition: Source, arguments_start: int, signature: str) -> str:
    """Return a definition's label, which is its first mandatory argument, without reading any later one."""
    label_index = signature.index("{")
    args, _end = arguments(definition, arguments_start, signature[: label_index + 1])
    return args[label_index].word


def _is_rest_of_definition(text_after_definition: Source) -> bool:
    """Return whether the text after a definition seems to be part of it, cut off by one `}` too many.

    Such text leads up to a brace that closes nothing, with no other statement before that brace.
    """
    brace_offset = stray_brace_offset(text_after_definition)
    if brace_offset is None:
        return False
    text_before_brace = text_after_definition[:brace_offset]
    return bool(text_before_brace) and not NEXT_STATEMENT.search(text_before_brace.text)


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

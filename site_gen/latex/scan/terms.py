"""The entries that LaTeX's `glossaries` package defines, and the words that its commands print for them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from site_gen.latex.scan.source import ABSENT, Source, arguments, options, stray_brace
from site_gen.problems import Place, Problem, Problems
from site_gen.tex.macros import Macro, joined

ENTRY, LONG_ENTRY, ACRONYM, ACRO = "{{", "*{{{", "[{{{", "{[{"
DEFINITIONS = {
    "newglossaryentry": ENTRY,
    "provideglossaryentry": ENTRY,
    "longnewglossaryentry": LONG_ENTRY,
    "longprovideglossaryentry": LONG_ENTRY,
    "newacronym": ACRONYM,
    "newabbreviation": ACRONYM,
    "DeclareAcronym": ENTRY,  # This command belongs to the package acro, and the next three to acronym.
    **dict.fromkeys(["acro", "acrodef", "newacro"], ACRO),
}
# The package's other ways to define an entry, which the authors' own macros of these names replace.
DEFINERS = {
    name: Macro(name, body, "" if count else None, Place(""), count)
    for name, (count, body) in {
        "newterm": (2, r"\newglossaryentry{#2}{type=index,name={#2},description={\nopostdesc},#1}"),
        "glsxtrnewsymbol": (3, r"\newglossaryentry{#2}{type=symbols,name={#3},#1}"),
        "glsxtrnewnumber": (3, r"\newglossaryentry{#2}{type=numbers,name={#3},#1}"),
        "newentry": (0, r"\newglossaryentry"),
        "newabbr": (0, r"\newabbreviation"),
        "newsym": (0, r"\glsxtrnewsymbol"),
        "newnum": (0, r"\glsxtrnewnumber"),
    }.items()
}
# Authors often have an \acro of their own, which takes one argument.
NEXT_DEFINITION = re.compile(rf"^[ \t]*\\(?!acro\{{[^{{}}]*\}}[^\[{{])(?:{'|'.join(DEFINITIONS)})\b", re.M)
NEXT_STATEMENT = re.compile(
    r"^\\(?:(?:input|include|usepackage|newcommand|bibliography|addbibresource)\b|(?:begin|end)\{document\})",
    re.M,
)

LINK_FIELDS = ("parent", "alias", "see", "seealso")  # These fields hold the labels of other terms.
# The commands that print each form of a term.
_PRINTERS = {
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
} | {f"user{n}": f"glsuser{i} glsentryuser{i}" for n, i in enumerate(("i", "ii", "iii", "iv", "v", "vi"), 1)}
_SHORTCUTS = {"ac ab": "gls", "acs acsu as": "acrshort", "acl aclu al": "acrlong", "acf acfi af": "acrfull"}


def _forms() -> dict[str, str]:
    r"""Return the form that each command prints, keyed by spellings such as `gls`, `Gls` and `GLS`."""
    forms: dict[str, str] = {}
    for form, commands in _PRINTERS.items():
        for command in commands.split():
            spellings = command, command.capitalize(), command[:3].upper() + command[3:]
            forms |= dict.fromkeys(spellings, form)
    return forms


def _signature(command: str) -> str:
    r"""Return a command's arguments. `\glsentry…` and `\glsfmt…` take no ending in brackets."""
    takes_ending = not command.lower().startswith(("glsentry", "glsfmt"))
    return "*+[{]" if takes_ending else "*+[{"


def _shortcuts() -> dict[str, str]:
    r"""Return the command that each shortcut such as `\Acp` stands for."""
    commands = {}
    for shortcuts, command in _SHORTCUTS.items():
        for shortcut, case in product(shortcuts.split(), (str.lower, str.capitalize, str.upper)):
            cased = case(command[:3]) + command[3:]
            commands[case(shortcut)] = f"\\{cased}"
            commands[case(f"{shortcut}p")] = f"\\{cased}pl"
    return commands


FORMS = _forms()
SIGNATURES = {command: _signature(command) for command in FORMS}
SHORTCUTS = _shortcuts()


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
        if DEFINITIONS[command] == ACRONYM:
            option_list, label, short, long = args
            kind = source.rewritten(r"\acronymtype" if command == "newacronym" else r"\glsxtrabbrvtype")
            fields = {"short": short, "long": long, "type": kind} | options(option_list)
            return cls(label.word, fields, source)
        if DEFINITIONS[command] == LONG_ENTRY:
            _, label, option_list, description = args
            return cls(label.word, options(option_list) | {"description": description}, source)
        if DEFINITIONS[command] == ENTRY:
            label, option_list = args
            fields = options(option_list)
        else:
            label, short, long = args
            fields = {"short": short, "long": long}
        is_of_acronym_package = not command.endswith("glossaryentry")
        if is_of_acronym_package:
            fields["short"] = fields.get("short") or label
            fields = {"type": source.rewritten(r"\acronymtype")} | _with_plurals(fields)
        return cls(label.word, fields, source)

    def child_of(self, parent: "GlossaryTerm") -> "GlossaryTerm":
        """Return this term with its parent's name and plural, if it has no name of its own."""
        inherited = {name: parent.source.rewritten(parent.form(name)) for name in ("name", "plural")}
        if not parent.field("plural"):
            del inherited["plural"]
        has_name = self.field("name") or self.field("short")
        return self if has_name else replace(self, fields=inherited | dict(self.fields))

    def with_endings(self, settings: Mapping[str, Source]) -> "GlossaryTerm":
        r"""Return this acronym with the endings that `\acsetup` has set for forms that have no plural."""
        plurals = {}
        for form in ("short", "long"):
            ending = settings.get(f"{form}-plural-ending")
            if ending is not None and self.field(form):
                plurals[f"{form}plural"] = ending.rewritten(joined(self.field(form).tex, ending.tex))
        return replace(self, fields={**plurals, **self.fields})

    def with_plural(self, command: str, short: Source, long: Source) -> "GlossaryTerm":
        r"""Return this acronym with the plurals that a command such as `\acrodefplural` gives it."""
        fields = {**self.fields, "longplural": long}
        if short:
            fields["shortplural"] = short
        elif command == "acroplural":  # Unlike its relatives, this command then adds no s to the short form.
            fields["shortplural"] = self.field("short")
        return replace(self, fields=fields)

    def field(self, name: str) -> Source:
        return self.fields.get(name, ABSENT)

    def form(self, name: str) -> str:
        """Return a field's LaTeX, or the default that `glossaries` gives it."""
        if self.field(name):
            return self.field(name).tex
        if name == "symbol":
            return ""
        if name.startswith("user"):
            return ""
        return self._default_plural(name) if name.endswith("plural") else self._default_singular(name)

    @property
    def _is_acronym(self) -> bool:
        return bool(self.field("short") and self.field("long"))

    def _default_singular(self, name: str) -> str:
        match name:
            case "name":
                return self.field("short").tex or self.label.replace("_", r"\_") or "entry"
            case "text":
                return self.field("short").tex or self.form("name")
            case "first" | "full" if self._is_acronym:
                return f"{self.form('long')} ({self.form('short')})"
            case "description":
                return self.field("long").tex
        return self.form("text")

    def _default_plural(self, name: str) -> str:
        match name:
            case "plural":
                return self.field("shortplural").tex or self.form("text") + "s"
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
        r"""Return the LaTeX that a command such as `\Glspl` prints after the term's first use."""
        form = FORMS[command]
        words = self.form(form) + ending
        if form.startswith("full") and self.field("long"):
            long = self.form(form.replace("full", "long"))
            short = self.form(form.replace("full", "short"))
            words = f"{long}{ending} ({short})"
        if not words:
            return ""
        # The case of the command, as in \GLS, \gls and \Gls, gives that of the words.
        if command[:3].isupper():
            return rf"\MakeUppercase{{{words}}}"
        if command[0].islower():
            return words
        if words[0].isalpha():
            return words[0].upper() + words[1:]
        return rf"\makefirstuc{{{words}}}"


def _with_plurals(fields: dict[str, Source]) -> dict[str, Source]:
    """Return the fields with the plurals of the package acro, which may be mere endings, written out.

    `plural` is the ending of both forms, but `plural-form` is the whole plural of the long form alone.
    """
    shared_ending = fields.pop("plural", None)
    if "plural-form" in fields:
        fields.setdefault("long-plural-form", fields.pop("plural-form"))
    for form in fields.keys() & {"short", "long"}:
        ending = fields.pop(f"{form}-plural", shared_ending)
        if whole := fields.pop(f"{form}-plural-form", None):
            fields[f"{form}plural"] = whole
        elif ending is not None:
            fields[f"{form}plural"] = ending.rewritten(joined(fields[form].tex, ending.tex))
    return dict(sorted(fields.items()))


def read_term(command: str, rest: Source, is_enclosed: bool, problems: list[Problem]) -> GlossaryTerm:
    """Return the term whose definition starts `rest`, reporting unbalanced braces in `problems`.

    A missing brace never swallows the next definition. `is_enclosed` says that the definition is inside a
    group, so that a closing brace may follow.
    """
    following = NEXT_DEFINITION.search(rest.text, 1)
    source = rest[: following.start() if following else None]
    signature = DEFINITIONS[command]
    name_end = len(command) + 1
    try:
        args, end = arguments(source, name_end, signature)
        if not is_enclosed and _spills_over(source[end:]):
            raise Problems.at(source.place_of(end), "unbalanced }: the definition ends too early")
        return GlossaryTerm.defined_by(command, args, source[:end])
    except Problems as failure:
        signature_up_to_label = signature[: signature.index("{") + 1]
        (*_, label), _ = arguments(source, name_end, signature_up_to_label)
        for problem in failure.problems:
            problems.append(Problem(problem.place, f"{problem.message}; '{label.word}' stays as source"))
    return _salvaged_term(label.word, source)


def _spills_over(after_definition: Source) -> bool:
    """Return whether the text after a definition belongs to it still, since it ends in a stray brace."""
    stray = stray_brace(after_definition)
    if stray is None:
        return False
    spilled = after_definition[:stray]
    return bool(spilled) and not NEXT_STATEMENT.search(spilled.text)


def _salvaged_term(label: str, source: Source) -> GlossaryTerm:
    """Return the term for a malformed definition, with those of its names that can still be read."""
    if statement := NEXT_STATEMENT.search(source.text):
        source = source[: statement.start()]
    fields = {}
    for found in re.finditer(r"\b(?P<field>name|text|plural)\s*=\s*\{(?P<value>[^{}]*)\}", source.text):
        fields[found["field"]] = source[found.start("value") : found.end("value")]
    return GlossaryTerm(label, fields, source, is_sound=False)

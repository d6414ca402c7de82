"""The entries that LaTeX's `glossaries` package defines, and the words that its commands print for them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from site_gen.latex.source import ABSENT, Source, arguments, options, stray_brace
from site_gen.problems import Problem, Problems

ENTRY, LONG_ENTRY, ACRONYM = "{{", "*{{{", "[{{{"
DEFINITIONS = {
    "newglossaryentry": ENTRY,
    "provideglossaryentry": ENTRY,
    "longnewglossaryentry": LONG_ENTRY,
    "longprovideglossaryentry": LONG_ENTRY,
    "newacronym": ACRONYM,
    "newabbreviation": ACRONYM,
}
NEXT_DEFINITION = re.compile(rf"^[ \t]*\\(?:{'|'.join(DEFINITIONS)})\b", re.M)
NEXT_STATEMENT = re.compile(
    r"^\\(?:(?:input|include|usepackage|newcommand|bibliography|addbibresource)\b|(?:begin|end)\{document\})",
    re.M,
)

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
    "description": "glsdesc glsentrydesc",
} | {f"user{n}": f"glsuser{i} glsentryuser{i}" for n, i in enumerate(("i", "ii", "iii", "iv", "v", "vi"), 1)}
FORMS = {
    spelling: form
    for form, commands in _PRINTERS.items()
    for command in commands.split()
    for spelling in (command, command.capitalize(), command[:3].upper() + command[3:])
}


@dataclass(frozen=True)
class Term:
    label: str  # its key in LaTeX
    fields: Mapping[str, Source]
    source: Source
    is_sound: bool = True  # else the fields are only what could be salvaged

    @classmethod
    def defined_by(cls, command: str, args: tuple[Source, ...], source: Source) -> "Term":
        if DEFINITIONS[command] == ACRONYM:
            more, label, short, long = args
            return cls(label.word, {"short": short, "long": long} | options(more), source)
        if DEFINITIONS[command] == LONG_ENTRY:
            _, label, fields, description = args
            return cls(label.word, options(fields) | {"description": description}, source)
        return cls(args[0].word, options(args[1]), source)

    def field(self, name: str) -> Source:
        return self.fields.get(name, ABSENT)

    def form(self, name: str) -> str:
        """A field's LaTeX, or the default that `glossaries` gives it."""
        if self.field(name):
            return self.field(name).tex
        is_acronym = bool(self.field("short") and self.field("long"))
        match name:
            case "name":
                return self.field("short").tex or self.label.replace("_", r"\_") or "entry"
            case "text":
                return self.field("short").tex or self.form("name")
            case "plural":
                return self.field("shortplural").tex or self.form("text") + "s"
            case "first" | "full" if is_acronym:
                return f"{self.form('long')} ({self.form('short')})"
            case "firstplural" | "fullplural" if is_acronym:
                return f"{self.form('longplural')} ({self.form('shortplural')})"
            case "firstplural" if self.field("first"):
                return self.form("first") + "s"
            case "longplural":
                return self.form("long") + "s"
            case _:
                return self.form("plural" if name.endswith("plural") else "text")

    def printed_by(self, command: str) -> str:
        r"""The LaTeX that a command such as `\Glspl` prints, once the term's first use is past."""
        words = self.form(FORMS[command])
        if command[:3].isupper():
            return rf"\MakeUppercase{{{words}}}"
        if command[0].islower():
            return words
        return words[0].upper() + words[1:] if words[0].isalpha() else rf"\makefirstuc{{{words}}}"


def read_term(command: str, rest: Source, is_enclosed: bool, problems: list[Problem]) -> Term:
    """The term that some source starts with. A missing brace never swallows what follows it."""
    following = NEXT_DEFINITION.search(rest.text, 1)
    source = rest[: following.start() if following else None]
    signature, head = DEFINITIONS[command], len(command) + 1
    try:
        args, end = arguments(source, head, signature)
        stray = None if is_enclosed else stray_brace(source[end:])
        if (
            stray is not None
            and (spilled := source[end : end + stray])
            and not NEXT_STATEMENT.search(spilled.text)
        ):
            raise Problems.at(source.place_of(end), "unbalanced }: the definition ends too early")
        return Term.defined_by(command, args, source[:end])
    except Problems as found:
        (*_, label), _ = arguments(source, head, signature[: signature.index("{") + 1])
        problems += (Problem(p.place, f"{p.message}; '{label.word}' stays as source") for p in found.problems)
    statement = NEXT_STATEMENT.search(source.text)
    source = source[: statement.start() if statement else None]
    names = re.finditer(r"\b(name|text|plural)\s*=\s*\{([^{}]*)\}", source.text)
    salvaged = {name[1]: source[name.start(2) : name.end(2)] for name in names}
    return Term(label.word, salvaged, source, is_sound=False)

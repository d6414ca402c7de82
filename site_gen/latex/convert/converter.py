"""Walks the LaTeX of one entry, and hands each command to its rule."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar, TypeVarTuple

from site_gen.latex.convert import markdown, units
from site_gen.latex.convert.glossary import Findings, Glossary, LabelTarget
from site_gen.latex.convert.nodes import Node, Parser
from site_gen.latex.convert.pieces import BREAK, Piece, code, code_block
from site_gen.latex.convert.symbols import SYMBOLS
from site_gen.latex.languages import babel, shorthands
from site_gen.latex.languages.words import FRENCH, GlossaryLanguage
from site_gen.latex.scan.conditionals import IN_TEXT
from site_gen.latex.scan.document import MACRO_DEFINITIONS, redefinition
from site_gen.latex.scan.expansion import (
    MAX_DEPTH,
    EndlessExpansion,
    endless,
    expansion,
    signature,
    with_fragments,
)
from site_gen.latex.scan.source import AT, Source, after_space, arguments, substitute
from site_gen.problems import Place, Problem, Problems
from site_gen.tex.macros import COMMAND, Macro, definition_at

Pieces = Sequence[Piece]
Rule = Callable[["Converter", Node], Pieces]
MAX_STEPS = 50_000  # One text may take this many nested conversions.
# These commands of packages have names that authors also use for macros of their own, which then win.
PACKAGE_MACROS = babel.MACROS | {
    name: Macro(name, body, default, Place(""), count)
    for name, (count, default, body) in {
        "checked": (2, None, rf"\{AT}checked{{#1}}{{#2}}"),
        "todo": (2, "", ""),
        "missingfigure": (2, "", ""),
        "acroextra": (1, None, "#1"),
    }.items()
}

Arguments = TypeVarTuple("Arguments")
Answer = TypeVar("Answer")


class Rules:
    """A registry of conversion functions, keyed by command name, or by environment name in braces."""

    def __init__(self, *parts: "Rules") -> None:
        self.rules: dict[str, Rule] = {}
        self.signatures: dict[str, str] = {}
        for part in parts:
            self.rules |= part.rules
            self.signatures |= part.signatures

    def __call__(self, names: str, signature: str = "") -> Callable[[Rule], Rule]:
        """Return a decorator that registers a rule for the space-separated `names`.

        If the signature ends with `…`, the node's body is the rest of the enclosing group.
        """

        def declare(rule: Rule) -> Rule:
            self.rules |= dict.fromkeys(names.split(), rule)
            self.signatures |= dict.fromkeys(names.split(), signature)
            return rule

        return declare

    @cached_property
    def parser(self) -> Parser:
        return Parser({name: signature.strip("…") for name, signature in self.signatures.items()})


@dataclass(frozen=True)
class Scope:
    """The state that the enclosing commands have set."""

    depth: int = 0
    in_link: bool = False
    floating: str = ""  # The counter that a caption increments, such as "figure".
    language: GlossaryLanguage | None = None  # Without one, the glossary's language applies.
    in_quotes: bool = False


class Converter:
    """Converts the LaTeX of one entry to pieces, and collects everything else in `findings`."""

    def __init__(self, rules: Rules, glossary: Glossary, key: str) -> None:
        self.rules, self.glossary, self.key = rules, glossary, key
        self.document = glossary.document
        self.findings, self.scope = Findings(), Scope()
        self.local_macros: dict[str, Macro] = {}
        self.latest: LabelTarget | None = None  # The target that a \label at this point would mark.
        self._steps = 0
        self._main_language = self.document.language

    @property
    def language(self) -> GlossaryLanguage:
        return self.scope.language or self._main_language

    def convert_field(self, source: Source) -> list[Piece]:
        """Return the pieces for a whole field of a term, or its source as code if it cannot be converted."""
        self._steps = 0
        try:
            return self.convert(with_fragments(source, self.document.macros))
        except Problems as failure:
            return [self.keep_as_source(source, failure)]

    def convert(self, source: Source) -> list[Piece]:
        """Return the pieces for some LaTeX. Rules call this method for their arguments."""
        self._steps += 1
        if self.scope.depth > 2 * MAX_DEPTH or self._steps > MAX_STEPS:
            raise endless(source)
        pieces: list[Piece] = []
        aliases = self.document.aliases
        uses_alias = not aliases.keys().isdisjoint(COMMAND.findall(source.text))
        if uses_alias:
            source = substitute(source, dict.fromkeys(aliases, ""), lambda call: aliases[call.name])
        with self.within(replace(self.scope, depth=self.scope.depth + 1)):
            while source.text:
                source = self._convert_some(source, pieces)
        return pieces

    def nodes(self, source: Source) -> list[Node]:
        return self.rules.parser.parse(source)

    def inline(self, source: Source) -> str:
        """Return LaTeX converted to one line of Markdown."""
        return markdown.inline(self.convert(source))

    def plain(self, source: Source) -> str:
        """Return LaTeX converted to text with no markup except formulas."""
        return markdown.plain(self.convert(source))

    @contextmanager
    def within(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer

    def step(self, counter: str) -> str:
        """Increment a LaTeX counter, make it the target of the next label, and return its new value."""
        self.findings.counters[counter] += 1
        self.latest = LabelTarget(self.key, counter, str(self.findings.counters[counter]))
        return self.latest.number

    def ask(self, question: Callable[[Glossary, *Arguments], Answer], *arguments: *Arguments) -> Answer:
        """Return what a method of the glossary answers, and record that the conversion depends on it."""
        answer = question(self.glossary, *arguments)
        self.findings.answers[question, arguments] = answer
        return answer

    def find_file(self, name: Source, suffixes: tuple[str, ...]) -> Path:
        """Return the file that `name` refers to. Raise `Problems` if it is missing or may not be read."""
        found = self.ask(Glossary.file, name.word, suffixes, name.place.path)
        if isinstance(found, str):  # A string is the reason why there is no file.
            raise Problems.at(name.place, found)
        return found

    def report(self, place: Place, message: str) -> None:
        self.findings.problems.append(Problem(place, message))

    def keep_as_source(self, source: Source, why: Problems) -> Piece:
        """Record the problems in `why`, and return the source as code so that it stays visible."""
        self.findings.problems += why.problems
        return code_block(source.tex) if "\n" in source.tex else code(source.tex)

    def _convert_some(self, source: Source, pieces: list[Piece]) -> Source:
        """Append to `pieces` until the source has to be parsed again, and return the unconverted rest.

        Parsing starts again after a macro or shorthand, since either can read past its own node.
        """
        for node in self.nodes(source):
            takes_rest_of_group = self.rules.signatures.get(node.name, "").endswith("…")
            if takes_rest_of_group:
                pieces += self._apply(replace(node, body=source[node.end :]))
                break
            known = self.language.shorthands
            if node.kind == "text" and (found := shorthands.find_first(known, source.text, node.start, node.end)):
                pieces += self._text(source.text[node.start : found.start()])
                pieces.append(known[found[0]])
                return source[found.end() :]
            lacks_rule = node.kind == "command" and node.name not in self.rules.rules
            if lacks_rule and node.name[0].isalpha():
                converted, end = self._without_rule(node, source)
                pieces += converted
                is_lone_symbol = node.name in SYMBOLS and end <= node.end
                if not is_lone_symbol:
                    return source[end:]
            else:
                pieces += self._apply(node)
        return source[:0]  # Nothing is left to convert.

    def _apply(self, node: Node) -> Pieces:
        """Return the pieces for one node, or its source as code if its rule raises `Problems`."""
        try:
            if node.kind == "text":
                return self._text(node.source.text)
            if node.kind == "group":
                return self.convert(node.body)
            if node.name in self.rules.rules:
                return self.rules.rules[node.name](self, node)
            if node.name in SYMBOLS:
                return [SYMBOLS[node.name]]
            return self._own_environment(node)
        except EndlessExpansion:
            raise
        except Problems as failure:
            return [self.keep_as_source(node.source, failure)]

    def _text(self, text: str) -> Pieces:
        """Return literal text as paragraphs with breaks between them."""
        pieces: list[Piece] = []
        for part in text.split("\n\n"):
            paragraph = re.sub(r"[\t\n]", " ", part)
            # French has a space beside some punctuation, where no line may break.
            if self.language.names == FRENCH.names:
                paragraph = re.sub(" +(?=[;:!?»])|(?<=«) +", "\xa0", paragraph)
            if pieces:
                pieces.append(BREAK)
            pieces.append(paragraph)
        return pieces

    def _without_rule(self, node: Node, source: Source) -> tuple[Pieces, int]:
        """Return the pieces for a command that has no rule, and the offset where its use ends.

        The command may be a definition, a macro, a unit, a conditional or a symbol. Any other stays as
        source.
        """
        name_end = node.start + 1 + len(node.name)
        place = node.source.place
        if node.name in MACRO_DEFINITIONS and (definition := definition_at(source.text, node.start, place)):
            defined, end = definition
            self.local_macros[defined.name] = defined
            self.findings.setup.append(redefinition(defined).text)
            return [], end
        if macro := ChainMap(self.local_macros, self.document.macros, PACKAGE_MACROS).get(node.name):
            args, end = arguments(source, name_end, signature(macro))
            # TeX drops the space after a command without arguments, and \xspace puts it back.
            if end == name_end and r"\xspace" not in macro.body:
                end = after_space(source, end)
            return self.convert(Source(expansion(macro, args), place)), end
        if node.name in units.SIGNATURES:
            _, end = arguments(source, name_end, units.SIGNATURES[node.name])
            formula = source[node.start : end]
            return self._apply(replace(node, name="<$>", source=formula, body=formula)), end
        conditionals = self.document.conditionals
        if node.name in conditionals.switches or node.name in IN_TEXT:
            rest = source[node.start :]
            chosen = conditionals.decided(rest, IN_TEXT, count=1)
            if chosen != rest:
                return self.convert(chosen), len(source.text)
        if node.name == "fg" and node.end > name_end:
            return [SYMBOLS["fg"] + " "], node.end  # babel ends \fg with \xspace, which keeps the space.
        if node.name in SYMBOLS:
            return [SYMBOLS[node.name]], node.end
        end = name_end
        # The command is unknown, so all that looks like an argument stays with it.
        while (opener := source.text[end : end + 1]) in ("*", "[", "{"):
            _, end = arguments(source, end, opener)
        return [self.keep_as_source(source[node.start : end], _unknown(node))], end

    def _own_environment(self, node: Node) -> Pieces:
        """Return the pieces for an environment that the sources define, or else raise `Problems`."""
        if node.name in self.document.environments:
            opening, closing = self.document.environments[node.name]
            args, end = arguments(node.body, 0, signature(opening))
            text = f"{expansion(opening, args)} {node.body.text[end:]}\n{closing}"
            return self.convert(Source(text, node.source.place))
        if node.name in self.document.theorems:
            return self.rules.rules["{theorem}"](self, node)
        raise _unknown(node)


def _unknown(node: Node) -> Problems:
    what = f"the environment {node.name}" if node.name.endswith("}") else f"\\{node.name}"
    return Problems.at(node.source.place, f"{what} is not known, and stays as source")

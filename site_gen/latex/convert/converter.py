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
from site_gen.latex.convert.pieces import PARAGRAPH_BREAK, Piece, code_block, code_span
from site_gen.latex.convert.symbols import SYMBOLS
from site_gen.latex.languages import babel, shorthands
from site_gen.latex.languages.words import FRENCH, GlossaryLanguage
from site_gen.latex.scan.conditionals import IN_TEXT
from site_gen.latex.scan.document import MACRO_DEFINITIONS, redefinition
from site_gen.latex.scan.expansion import (
    MAX_DEPTH,
    EndlessExpansion,
    endless_expansion_error,
    expand_fragments,
    expansion,
    signature,
)
from site_gen.latex.scan.source import SPELLED_AT_SIGN, Source, after_space, arguments, substitute
from site_gen.problems import Place, Problem, Problems
from site_gen.tex.macros import COMMAND, Macro, definition_at

Pieces = Sequence[Piece]
Rule = Callable[["Converter", Node], Pieces]
MAX_CONVERSIONS = 50_000  # One text may take this many nested conversions.
# These commands of packages have names that authors also use for macros of their own, which then win.
PACKAGE_MACROS = babel.MACROS | {
    "checked": Macro(
        "checked", rf"\{SPELLED_AT_SIGN}checked{{#1}}{{#2}}", default=None, place=Place(""), count=2
    ),
    "todo": Macro("todo", body="", default="", place=Place(""), count=2),
    "missingfigure": Macro("missingfigure", body="", default="", place=Place(""), count=2),
    "acroextra": Macro("acroextra", body="#1", default=None, place=Place(""), count=1),
}
TAB_OR_NEWLINE = re.compile(r"[\t\n]")
# This matches the spaces in `« oui »` and in `quoi ?`.
SPACE_AT_FRENCH_PUNCTUATION = re.compile(" +(?=[;:!?»])|(?<=«) +")

Arguments = TypeVarTuple("Arguments")
Answer = TypeVar("Answer")


class Rules:
    """A registry of conversion functions, keyed by command name, or by environment name in braces."""

    def __init__(self, *registries: "Rules") -> None:
        """Start with all the rules of other registries."""
        self.rules: dict[str, Rule] = {}
        self.signatures: dict[str, str] = {}
        for registry in registries:
            self.rules |= registry.rules
            self.signatures |= registry.signatures

    def __call__(self, names: str, signature: str = "") -> Callable[[Rule], Rule]:
        """Return a decorator that registers a rule for the space-separated `names`.

        If the signature ends with `…`, the node's body is the rest of the enclosing group.
        """

        def register(rule: Rule) -> Rule:
            for name in names.split():
                self.rules[name] = rule
                self.signatures[name] = signature
            return rule

        return register

    def takes_rest_of_group(self, name: str) -> bool:
        r"""Return whether a command applies to all that follows it in its group, as `\bf` does."""
        return self.signatures.get(name, "").endswith("…")

    @cached_property
    def parser(self) -> Parser:
        """A parser that knows the arguments of all registered commands."""
        # A final `…` is no argument, so only the converter needs it.
        argument_signatures = {name: signature.strip("…") for name, signature in self.signatures.items()}
        return Parser(argument_signatures)


@dataclass(frozen=True)
class Scope:
    """The state that the enclosing commands have set."""

    depth: int = 0  # The number of conversions that enclose this one.
    in_link: bool = False
    caption_counter: str = ""  # The counter that a caption increments, such as "figure".
    language: GlossaryLanguage | None = None  # Without one, the glossary's language applies.
    in_quotes: bool = False


class Converter:
    """Converts the LaTeX of one entry to pieces, and collects everything else in `findings`."""

    def __init__(self, rules: Rules, glossary: Glossary, key: str) -> None:
        self.rules = rules
        self.glossary = glossary
        self.key = key  # The key of the entry that is converted.
        self.document = glossary.document
        self.findings = Findings()
        self.scope = Scope()
        self.local_macros: dict[str, Macro] = {}  # The macros that the entry defines in its own text.
        self.current_label_target: LabelTarget | None = None  # What a \label at this point would mark.
        self._conversion_count = 0
        self._main_language = self.document.language

    @property
    def language(self) -> GlossaryLanguage:
        """The language that an enclosing command has selected, or else that of the glossary."""
        return self.scope.language or self._main_language

    def convert_field(self, source: Source) -> list[Piece]:
        """Return the pieces for a whole field of a term, or its source as code if it cannot be converted."""
        self._conversion_count = 0
        try:
            balanced_source = expand_fragments(source, self.document.macros)
            return self.convert(balanced_source)
        except Problems as failure:
            return [self.keep_as_source(source, failure)]

    def convert(self, source: Source) -> list[Piece]:
        """Return the pieces for some LaTeX. Rules call this method for their arguments."""
        self._conversion_count += 1
        is_too_deep = self.scope.depth > 2 * MAX_DEPTH
        if is_too_deep or self._conversion_count > MAX_CONVERSIONS:
            raise endless_expansion_error(source)

        pieces: list[Piece] = []
        remaining_source = self._expand_aliases(source)
        inner_scope = replace(self.scope, depth=self.scope.depth + 1)
        with self.in_scope(inner_scope):
            while remaining_source.text:
                remaining_source = self._convert_next_nodes(remaining_source, pieces)
        return pieces

    def _expand_aliases(self, source: Source) -> Source:
        """Return the source with each of the document's aliases replaced by its glossary command."""
        aliases = self.document.aliases
        command_names = COMMAND.findall(source.text)
        if aliases.keys().isdisjoint(command_names):
            return source
        signatures = dict.fromkeys(aliases, "")
        return substitute(source, signatures, lambda call: aliases[call.name])

    def parse(self, source: Source) -> list[Node]:
        return self.rules.parser.parse(source)

    def to_inline_markdown(self, source: Source) -> str:
        """Return LaTeX converted to one line of Markdown."""
        return markdown.to_inline(self.convert(source))

    def to_plain_text(self, source: Source) -> str:
        """Return LaTeX converted to text with no markup except formulas."""
        return markdown.to_plain_text(self.convert(source))

    @contextmanager
    def in_scope(self, scope: Scope) -> Iterator[None]:
        """Make `scope` the current one for the length of a `with` block."""
        outer_scope = self.scope
        self.scope = scope
        try:
            yield
        finally:
            self.scope = outer_scope

    def step_counter(self, counter: str) -> str:
        """Increment a LaTeX counter, make it the target of the next label, and return its new value."""
        self.findings.counters[counter] += 1
        number = str(self.findings.counters[counter])
        self.current_label_target = LabelTarget(self.key, counter, number)
        return number

    def ask(self, method: Callable[[Glossary, *Arguments], Answer], *arguments: *Arguments) -> Answer:
        """Call a method of the glossary, and return its answer.

        The call and its answer are recorded, since the cache may reuse this conversion only while they agree.
        """
        answer = method(self.glossary, *arguments)
        self.findings.answers[method, arguments] = answer
        return answer

    def find_file(self, name: Source, suffixes: tuple[str, ...]) -> Path:
        """Return the file that `name` refers to. Raise `Problems` if it is missing or may not be read."""
        file_or_error = self.ask(Glossary.find_file, name.word, suffixes, name.place.path)
        if isinstance(file_or_error, str):
            raise Problems.at(name.place, file_or_error)
        return file_or_error

    def report(self, place: Place, message: str) -> None:
        self.findings.problems.append(Problem(place, message))

    def keep_as_source(self, source: Source, failure: Problems) -> Piece:
        """Record the problems of a failure, and return the source as code so that it stays visible."""
        self.findings.problems += failure.problems
        if "\n" in source.tex:
            return code_block(source.tex)
        return code_span(source.tex)

    def _convert_next_nodes(self, source: Source, pieces: list[Piece]) -> Source:
        """Append to `pieces` until the source has to be parsed again, and return the unconverted rest.

        Parsing starts again after a macro or shorthand, since either can read past its own node.
        """
        for node in self.parse(source):
            if self.rules.takes_rest_of_group(node.name):
                node_with_body = replace(node, body=source[node.end :])
                pieces += self._convert_node(node_with_body)
                break

            if node.kind == "text":
                shorthand = shorthands.find_first(self.language.shorthands, source.text, node.start, node.end)
                if shorthand:
                    pieces += self._convert_text(source.text[node.start : shorthand.start()])
                    pieces.append(self.language.shorthands[shorthand[0]])
                    return source[shorthand.end() :]

            lacks_rule = node.kind == "command" and node.name not in self.rules.rules
            # The names of environments, formulas and signs such as \& start with no letter.
            if lacks_rule and node.name[0].isalpha():
                command_pieces, end = self._convert_command_without_rule(node, source)
                pieces += command_pieces
                is_lone_symbol = node.name in SYMBOLS and end <= node.end
                if not is_lone_symbol:
                    return source[end:]
            else:
                pieces += self._convert_node(node)
        return source.rewritten("")

    def _convert_node(self, node: Node) -> Pieces:
        """Return the pieces for one node, or its source as code if its rule raises `Problems`."""
        try:
            if node.kind == "text":
                return self._convert_text(node.source.text)
            if node.kind == "group":
                return self.convert(node.body)
            if node.name in self.rules.rules:
                rule = self.rules.rules[node.name]
                return rule(self, node)
            if node.name in SYMBOLS:
                return [SYMBOLS[node.name]]
            return self._convert_authors_environment(node)
        except EndlessExpansion:
            raise  # The whole field is given up, or each macro around this node would try again.
        except Problems as failure:
            return [self.keep_as_source(node.source, failure)]

    def _convert_text(self, text: str) -> Pieces:
        """Return literal text as paragraphs with breaks between them."""
        pieces: list[Piece] = []
        for paragraph in text.split("\n\n"):
            line = TAB_OR_NEWLINE.sub(" ", paragraph)
            # French has a space beside some punctuation, where no line may break.
            if self.language.names == FRENCH.names:
                line = SPACE_AT_FRENCH_PUNCTUATION.sub("\N{NO-BREAK SPACE}", line)
            if pieces:
                pieces.append(PARAGRAPH_BREAK)
            pieces.append(line)
        return pieces

    def _convert_command_without_rule(self, node: Node, source: Source) -> tuple[Pieces, int]:
        """Return the pieces for a command that has no rule, and the offset where its use ends.

        The command may be a definition, a macro, a unit, a conditional or a symbol. Any other stays as
        source.
        """
        name_end = node.start + len(f"\\{node.name}")
        if node.name in MACRO_DEFINITIONS:
            definition = definition_at(source.text, node.start, node.source.place)
            if definition:
                new_macro, end = definition
                self.local_macros[new_macro.name] = new_macro
                self.findings.picture_setup.append(redefinition(new_macro).text)
                return [], end

        macro = ChainMap(self.local_macros, self.document.macros, PACKAGE_MACROS).get(node.name)
        if macro:
            return self._convert_macro(macro, source, name_end, node.source.place)

        if node.name in units.SIGNATURES:  # A command of siunitx is converted as if it stood in dollar signs.
            _, end = arguments(source, name_end, units.SIGNATURES[node.name])
            formula = source[node.start : end]
            formula_node = replace(node, name="<$>", source=formula, body=formula)
            return self._convert_node(formula_node), end

        conditionals = self.document.conditionals
        if node.name in conditionals.switches or node.name in IN_TEXT:
            remaining_source = source[node.start :]
            without_conditional = conditionals.resolve_conditionals(remaining_source, IN_TEXT, count=1)
            if without_conditional != remaining_source:
                return self.convert(without_conditional), len(source.text)

        is_followed_by_space = node.end > name_end
        if node.name == "fg" and is_followed_by_space:
            return [SYMBOLS["fg"] + " "], node.end  # babel ends \fg with \xspace, which keeps the space.
        if node.name in SYMBOLS:
            return [SYMBOLS[node.name]], node.end

        # The command is unknown, so all that looks like an argument stays with it.
        end = _end_of_possible_arguments(source, name_end)
        command_as_code = self.keep_as_source(source[node.start : end], _unknown_command_error(node))
        return [command_as_code], end

    def _convert_macro(self, macro: Macro, source: Source, name_end: int, place: Place) -> tuple[Pieces, int]:
        """Return the pieces for a macro whose name ends at the offset `name_end`, and where its use ends."""
        args, end = arguments(source, name_end, signature(macro))
        has_arguments = end != name_end
        # TeX drops the space after a command without arguments, and \xspace puts it back.
        if not has_arguments and r"\xspace" not in macro.body:
            end = after_space(source, end)
        body = Source(expansion(macro, args), place)
        return self.convert(body), end

    def _convert_authors_environment(self, node: Node) -> Pieces:
        """Return the pieces for an environment that the sources define, or else raise `Problems`."""
        if node.name in self.document.environments:
            begin_macro, end_code = self.document.environments[node.name]
            args, content_start = arguments(node.body, 0, signature(begin_macro))
            begin_code = expansion(begin_macro, args)
            content = node.body.text[content_start:]
            return self.convert(node.source.rewritten(f"{begin_code} {content}\n{end_code}"))
        if node.name in self.document.theorems:
            theorem_rule = self.rules.rules["{theorem}"]
            return theorem_rule(self, node)
        raise _unknown_command_error(node)


def _unknown_command_error(node: Node) -> Problems:
    """Return the exception for a command or environment that cannot be converted."""
    is_environment = node.name.endswith("}")
    subject = f"the environment {node.name}" if is_environment else f"\\{node.name}"
    return Problems.at(node.source.place, f"{subject} is not known, and stays as source")


def _end_of_possible_arguments(source: Source, start: int) -> int:
    """Return the offset after all the stars, brackets and braces that directly follow `start`."""
    end = start
    while source.text.startswith(("*", "[", "{"), end):
        opener = source.text[end]
        _, end = arguments(source, end, opener)
    return end

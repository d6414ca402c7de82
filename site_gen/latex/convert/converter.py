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
MAX_CONVERSIONS_PER_FIELD = 50_000
MAX_CONVERSION_DEPTH = 2 * MAX_DEPTH  # Groups and arguments add to this depth, as macros do.
REST_OF_GROUP = "…"  # This ends the signature of a command that applies to all that follows it in its group.
INLINE_FORMULA = "<$>"  # This is the name of the node for a formula in dollar signs.
# These commands of packages have names that authors also use for macros of their own, which then win.
PACKAGE_MACROS = babel.MACROS | {
    "checked": Macro(
        "checked", rf"\{SPELLED_AT_SIGN}checked{{#1}}{{#2}}", default=None, place=Place(""), argument_count=2
    ),
    "todo": Macro("todo", body="", default="", place=Place(""), argument_count=2),
    "missingfigure": Macro("missingfigure", body="", default="", place=Place(""), argument_count=2),
    "acroextra": Macro("acroextra", body="#1", default=None, place=Place(""), argument_count=1),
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
        self.by_name: dict[str, Rule] = {}
        self.signatures: dict[str, str] = {}
        for registry in registries:
            self.by_name |= registry.by_name
            self.signatures |= registry.signatures

    def __call__(self, names: str, signature: str = "") -> Callable[[Rule], Rule]:
        """Return a decorator that registers a rule for each of the space-separated command `names`.

        `signature` describes their arguments: "[{" is an optional argument and then a mandatory one.
        """

        def register(rule: Rule) -> Rule:
            for name in names.split():
                self.by_name[name] = rule
                self.signatures[name] = signature
            return rule

        return register

    def takes_rest_of_group(self, name: str) -> bool:
        r"""Return whether a command applies to all that follows it in its group, as `\bf` does."""
        return self.signatures.get(name, "").endswith(REST_OF_GROUP)

    @cached_property
    def parser(self) -> Parser:
        """A parser that knows the arguments of all registered commands."""
        # The rest of a group is no argument, so the parser does not read it as one.
        argument_signatures = {
            name: signature.removesuffix(REST_OF_GROUP) for name, signature in self.signatures.items()
        }
        return Parser(argument_signatures)


@dataclass(frozen=True)
class Scope:
    """The state that the enclosing commands have set."""

    depth: int = 0  # The number of conversions that enclose this one.
    in_link: bool = False
    caption_counter: str = ""  # The counter that a caption increments, such as "figure".
    language: GlossaryLanguage | None = None  # Without one, the glossary's language applies.
    in_outer_quotes: bool = False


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
        self._conversions_in_field = 0  # The calls of `convert` are counted to stop an endless macro.
        self._main_language = self.document.language

    @property
    def language(self) -> GlossaryLanguage:
        """The language that an enclosing command has selected, or else that of the glossary."""
        return self.scope.language or self._main_language

    def convert_field(self, source: Source) -> list[Piece]:
        """Return the pieces for a whole field of a term, or its source as code if it cannot be converted."""
        self._conversions_in_field = 0
        try:
            # A macro such as \beq for \begin{equation} is written out first, so that the parser can pair it.
            balanced_source = expand_fragments(source, self.document.macros)
            return self.convert(balanced_source)
        except Problems as failure:
            return [self.keep_as_source(source, failure)]

    def convert(self, source: Source) -> list[Piece]:
        """Return the pieces for some LaTeX. Rules call this method for their arguments."""
        self._conversions_in_field += 1
        if self.scope.depth > MAX_CONVERSION_DEPTH or self._conversions_in_field > MAX_CONVERSIONS_PER_FIELD:
            raise endless_expansion_error(source)  # These limits stop a macro that expands to itself.

        pieces: list[Piece] = []
        remaining_source = self._expand_aliases(source)
        inner_scope = replace(self.scope, depth=self.scope.depth + 1)
        with self.in_scope(inner_scope):
            while remaining_source.text:
                next_pieces, remaining_source = self._convert_next_nodes(remaining_source)
                pieces += next_pieces
        return pieces

    def _expand_aliases(self, source: Source) -> Source:
        """Return the source with each of the document's aliases replaced by its glossary command."""
        aliases = self.document.aliases
        command_names = COMMAND.findall(source.text)
        if aliases.keys().isdisjoint(command_names):
            return source
        signatures = dict.fromkeys(aliases, "")  # An empty signature leaves an alias's arguments in place.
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

        The answer is recorded, so that the cache can convert the entry again when the answer changes.
        """
        answer = method(self.glossary, *arguments)
        self.findings.answers[method, arguments] = answer
        return answer

    def find_file(self, name: Source, suffixes: tuple[str, ...]) -> Path:
        """Return the file that `name` refers to. Raise `Problems` if it is missing or may not be read."""
        file_name = name.collapsed_text
        including_path = name.place.path
        # `ask` calls the glossary's method and records the result, so that the cache notices when it changes.
        file_or_error = self.ask(Glossary.find_file, file_name, suffixes, including_path)
        if isinstance(file_or_error, str):
            raise Problems.at(name.place, file_or_error)
        return file_or_error

    def report(self, place: Place, message: str) -> None:
        self.findings.problems.append(Problem(place, message))

    def keep_as_source(self, source: Source, failure: Problems) -> Piece:
        """Record the problems of a failure, and return the source as code so that it stays visible."""
        self.findings.problems += failure.problems
        if "\n" in source.text_without_comments:
            return code_block(source.text_without_comments)
        return code_span(source.text_without_comments)

    def _convert_next_nodes(self, source: Source) -> tuple[list[Piece], Source]:
        """Return the pieces for the first nodes of a source, and the rest of it, which may be empty.

        The conversion stops after anything that may use up text beyond its own node, as a macro does with its
        arguments. The later nodes may then be wrong, so the caller has the rest parsed again.
        """
        pieces: list[Piece] = []
        for node in self.parse(source):
            if self.rules.takes_rest_of_group(node.name):
                # A command such as \bf gets all that follows it as its body, so no rest is left.
                command_with_body = replace(node, body=source[node.end :])
                pieces += self._convert_node(command_with_body)
                break

            if shorthand := self._first_shorthand_in(node, source):
                text_before_shorthand = source.text[node.start : shorthand.start()]
                pieces += self._convert_text(text_before_shorthand)
                pieces.append(self.language.shorthands[shorthand.group()])
                return pieces, source[shorthand.end() :]

            if self._is_command_without_rule(node):
                command_pieces, end_of_use = self._convert_command_without_rule(node, source)
                pieces += command_pieces
                if _may_affect_later_nodes(node, end_of_use):
                    return pieces, source[end_of_use:]
            else:
                pieces += self._convert_node(node)

        empty_rest = Source("", source.place)
        return pieces, empty_rest

    def _first_shorthand_in(self, node: Node, source: Source) -> re.Match[str] | None:
        """Return the first of babel's shorthands, such as `"a` for ä, that starts in a text node, or None."""
        if node.kind != "text":
            return None
        active_shorthands = self.language.shorthands
        return shorthands.find_first(active_shorthands, source.text, node.start, node.end)

    def _is_command_without_rule(self, node: Node) -> bool:
        """Return whether a node is a command that has no rule, and whose name is made of letters."""
        if node.kind != "command" or node.name in self.rules.by_name:
            return False
        # Environments, formulas and signs such as \& are of the kind "command" too, but start with no letter.
        return node.name[0].isalpha()

    def _convert_node(self, node: Node) -> Pieces:
        """Return the pieces for one node, or its source as code if its rule raises `Problems`."""
        try:
            if node.kind == "text":
                return self._convert_text(node.source.text)
            if node.kind == "group":
                return self.convert(node.body)
            if node.name in self.rules.by_name:
                rule = self.rules.by_name[node.name]
                return rule(self, node)
            if node.name in SYMBOLS:
                return [SYMBOLS[node.name]]
            # What remains is an environment that the authors have defined, or else it is unknown.
            return self._convert_authors_environment(node)
        except EndlessExpansion:
            # If only this node were given up, the macros around it would go on to expand endlessly too.
            raise
        except Problems as failure:
            return [self.keep_as_source(node.source, failure)]

    def _convert_text(self, text: str) -> Pieces:
        """Return literal text as paragraphs with breaks between them."""
        pieces: list[Piece] = []
        for paragraph in text.split("\n\n"):
            line = TAB_OR_NEWLINE.sub(" ", paragraph)
            # The names are compared, since the language may be a copy of FRENCH with other shorthands.
            is_french = self.language.names == FRENCH.names
            if is_french:  # French has a space beside some punctuation, where no line may break.
                line = SPACE_AT_FRENCH_PUNCTUATION.sub("\N{NO-BREAK SPACE}", line)
            if pieces:
                pieces.append(PARAGRAPH_BREAK)
            pieces.append(line)
        return pieces

    def _convert_command_without_rule(self, node: Node, source: Source) -> tuple[Pieces, int]:
        """Return the pieces for a command that has no rule, and the offset where its use ends.

        The command is tried in turn as a definition, a macro, a siunitx command, a conditional and a symbol.
        `source` is the whole text that the node was parsed from, and thus has the command's arguments.
        """
        if node.name in MACRO_DEFINITIONS:
            place_of_command = node.source.place
            definition = definition_at(source.text, node.start, place_of_command)
            if definition:
                new_macro, end = definition
                self._define_local_macro(new_macro)
                return [], end

        macro = ChainMap(self.local_macros, self.document.macros, PACKAGE_MACROS).get(node.name)
        if macro:
            return self._convert_macro(macro, node, source)
        if node.name in units.SIGNATURES:
            return self._convert_siunitx_command(node, source)
        resolved_rest = self._resolve_conditional(node, source)
        if resolved_rest is not None:
            # This text is the conditional's chosen branch and all that follows its \fi, so nothing is left.
            return self.convert(resolved_rest), len(source.text)
        if node.name in SYMBOLS:
            return [_symbol_text(node)], node.end

        # The command is unknown, so it stays as source, with all that looks like its arguments.
        end = _end_of_possible_arguments(source, _end_of_name(node))
        command_as_code = self.keep_as_source(source[node.start : end], _unknown_command_error(node))
        return [command_as_code], end

    def _define_local_macro(self, macro: Macro) -> None:
        """Make a macro known to the rest of the entry's text, and to the pictures in it."""
        self.local_macros[macro.name] = macro
        self.findings.picture_setup.append(redefinition(macro).text)

    def _convert_siunitx_command(self, node: Node, source: Source) -> tuple[Pieces, int]:
        r"""Return the pieces for a command such as `\SI{3}{\metre}` as a formula, and where its use ends."""
        _args, end = arguments(source, _end_of_name(node), units.SIGNATURES[node.name])
        formula = source[node.start : end]
        formula_node = replace(node, name=INLINE_FORMULA, source=formula, body=formula)
        return self._convert_node(formula_node), end

    def _resolve_conditional(self, node: Node, source: Source) -> Source | None:
        r"""Return the source from `node` to its end, with the conditional at `node` replaced by one branch.

        `\iftrue a\else b\fi c` gives `ac`. Return None unless the node is a conditional whose value is known.
        """
        conditionals = self.document.conditionals
        # IN_TEXT has the values that TeX's own conditionals, such as \ifmmode, have outside formulas.
        has_known_value = node.name in conditionals.switches or node.name in IN_TEXT
        if not has_known_value:
            return None
        rest_of_source = source[node.start :]
        resolved_source = conditionals.resolve_conditionals(rest_of_source, IN_TEXT, count=1)
        if resolved_source == rest_of_source:  # The conditional has no \fi.
            return None
        return resolved_source

    def _convert_macro(self, macro: Macro, node: Node, source: Source) -> tuple[Pieces, int]:
        """Return the pieces for the use of a macro at `node`, and the offset where its arguments end."""
        name_end = _end_of_name(node)
        args, end = arguments(source, name_end, signature(macro))
        has_arguments = end != name_end
        # TeX drops the space after a macro without arguments, unless its body keeps it with \xspace.
        if not has_arguments and r"\xspace" not in macro.body:
            end = after_space(source, end)
        body = Source(expansion(macro, args), node.source.place)
        return self.convert(body), end

    def _convert_authors_environment(self, node: Node) -> Pieces:
        """Return the pieces for an environment that the sources define, or else raise `Problems`."""
        if node.name in self.document.environments:
            begin_macro, end_code = self.document.environments[node.name]
            # The node's body starts with the environment's arguments.
            args, content_start = arguments(node.body, start=0, signature=signature(begin_macro))
            begin_code = expansion(begin_macro, args)
            content = node.body.text[content_start:]
            expanded_source = Source(f"{begin_code} {content}\n{end_code}", node.source.place)
            return self.convert(expanded_source)
        if node.name in self.document.theorems:  # One rule serves all environments of \newtheorem.
            theorem_rule = self.rules.by_name["{theorem}"]
            return theorem_rule(self, node)
        raise _unknown_command_error(node)


def _unknown_command_error(node: Node) -> Problems:
    """Return the exception for a command or environment that cannot be converted."""
    is_environment = node.name.endswith("}")  # An environment's name has braces, as in "{tabular}".
    subject = f"the environment {node.name}" if is_environment else f"\\{node.name}"
    return Problems.at(node.source.place, f"{subject} is not known, and stays as source")


def _end_of_name(command: Node) -> int:
    """Return the offset after a command's backslash and name."""
    return command.start + len(f"\\{command.name}")


def _symbol_text(command: Node) -> str:
    """Return the text for a command that is in `SYMBOLS`."""
    symbol = SYMBOLS[command.name]
    is_followed_by_space = command.end > _end_of_name(command)
    # TeX drops the space after a command, but babel keeps it after \fg, the French closing quotation mark.
    if command.name == "fg" and is_followed_by_space:
        return symbol + " "
    return symbol


def _may_affect_later_nodes(command: Node, end_of_use: int) -> bool:
    r"""Return whether a command may change how later text is parsed. A bare symbol such as `\ss` cannot."""
    has_taken_arguments = end_of_use > command.end
    return has_taken_arguments or command.name not in SYMBOLS


def _end_of_possible_arguments(source: Source, start: int) -> int:
    """Return the offset after all the stars, brackets and braces that directly follow `start`."""
    end = start
    while source.text.startswith(("*", "[", "{"), end):
        # The signature of a single argument is the character that opens it.
        _argument, end = arguments(source, start=end, signature=source.text[end])
    return end

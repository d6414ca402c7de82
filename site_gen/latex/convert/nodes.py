"""LaTeX as a sequence of nodes, parsed by pylatexenc. What lies inside a node is parsed on demand."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from pylatexenc import latexwalker, macrospec

from site_gen.latex.scan.source import ABSENT, Source, arguments
from site_gen.problems import Problems

# This matches what follows `\verb` or `\lstinline`, such as `|x|`, `*+x+` or `{x}`.
VERB_ARGUMENT = re.compile(r"\*?(?:(?P<brace>\{)|(?P<delimiter>.))(?P<code>.*?)(?(brace)\}|(?P=delimiter))")
ASCII_LETTERS = re.compile("[a-zA-Z]+")
LIGATURES = {
    "---": "—",
    "--": "–",
    "``": "“",
    "''": "”",
    "`": "‘",
    "!`": "¡",
    "?`": "¿",
    "<<": "«",
    ">>": "»",
}


@dataclass(frozen=True)
class Node:
    """A stretch of text, a group in braces, or a command. Environments and formulas count as commands."""

    kind: Literal["text", "group", "command"]
    # A command has its name, an environment its name in braces, and any other node its start in `<…>`.
    name: str
    source: Source
    start: int  # The node's offset in the source that was parsed.
    args: tuple[Source, ...] = ()
    body: Source = ABSENT

    @property
    def end(self) -> int:
        return self.start + len(self.source.text)

    @property
    def content(self) -> Source:
        """Return an environment's body, or a command's last argument."""
        if self.args and self.body is ABSENT:
            return self.args[-1]
        return self.body


class Parser:
    """Splits LaTeX into its top-level nodes. `parse` caches its results."""

    def __init__(self, signatures: Mapping[str, str]) -> None:
        """`signatures` is keyed by command name, or by environment name in braces, as in `{tabular}`."""

        def environment_spec(name: str) -> Any:
            """Return how pylatexenc is to read an environment. An unknown one takes no arguments."""
            name_in_braces = "{" + name + "}"
            signature = signatures.get(name_in_braces, "")
            return macrospec.EnvironmentSpec(name, _ArgumentParser(name_in_braces, signature))

        macro_specs = [
            macrospec.MacroSpec(name, _ArgumentParser(name, signature))
            for name, signature in signatures.items()
        ]
        special_specs = [macrospec.SpecialsSpec(characters) for characters in ("~", "&", *LIGATURES)]
        self._context = macrospec.LatexContextDb()
        self._context.add_context_category("known", macros=macro_specs, specials=special_specs)
        # A body may be TikZ or code, which pylatexenc must not parse. So every environment, even an unknown
        # one, gets an `_ArgumentParser`, which takes the body as it is.
        self._context.get_environment_spec = environment_spec
        self.parse = lru_cache(maxsize=20_000)(self._parse)

    def _parse(self, source: Source) -> list[Node]:
        """Return the top-level nodes of LaTeX, without comments. Raise `Problems` if it is unbalanced."""
        # The walker would drop a space at the very end, so the source is parsed as a group in braces.
        braced_source = Source("{" + source.text + "}", source.place)
        walker = _Walker(braced_source.text, self._context, tolerant_parsing=False)
        walker.source = braced_source  # `_ArgumentParser` reads the source from the walker.
        try:
            group, _, group_length = walker.get_latex_braced_group(0)
        except latexwalker.LatexWalkerParseError as error:
            place = braced_source.place_of(_offset_of_error(error))
            raise Problems.at(place, f"unbalanced braces, $ or environments ({error.msg})") from None
        is_closed_early = group_length < len(braced_source.text)
        if is_closed_early:
            raise Problems.at(braced_source.place_of(group_length), "unbalanced }: it closes nothing")

        raw_nodes = [node for node in group.nodelist if not isinstance(node, latexwalker.LatexCommentNode)]
        return [_make_node(raw_node, source) for raw_node in raw_nodes]


def _offset_of_error(error: Any) -> int:
    """Return the offset of the innermost brace, formula or environment that a parse error left open.

    If none is open, return the offset of the error itself.
    """
    if error.open_contexts:
        _description, offset, _line, _column = error.open_contexts[0]  # The innermost is listed first.
        return int(offset)
    return int(error.pos or 0)


class _Walker(latexwalker.LatexWalker):  # type: ignore[misc]
    """A walker that ends a command's name where pdfTeX does, at the first letter outside ASCII."""

    def get_token(self, *args: Any, **kwargs: Any) -> Any:
        r"""Return pylatexenc's next token, but end a command's name at its first letter outside ASCII.

        pdfTeX reads `\ogé` as the command `\og` and the letter `é`, whereas pylatexenc reads one command.
        """
        token = super().get_token(*args, **kwargs)
        is_command = token.tok == "macro"
        if not is_command or token.arg.isascii():
            return token
        ascii_start = ASCII_LETTERS.match(token.arg)
        if not ascii_start:  # The name starts outside ASCII, as in \é, so cutting would leave nothing.
            return token
        name = ascii_start[0]
        length_with_backslash = len(name) + 1
        return latexwalker.LatexToken("macro", name, token.pos, length_with_backslash, token.pre_space)


class _ArgumentParser:
    """An argument parser for pylatexenc. Arguments and bodies stay unparsed: they may be TikZ or URLs."""

    def __init__(self, name: str, signature: str) -> None:
        self.name = name  # A command's name, or an environment's name in braces, as in "{tabular}".
        self.argspec = signature  # This is pylatexenc's name for a signature.

    def parse_args(self, w: Any, pos: int, parsing_state: Any) -> tuple[Any, int, int]:
        """Return the arguments at `pos`, their offset and their length.

        pylatexenc calls this method, and fixes the names of its parameters. `w` is the walker.
        """
        source: Source = w.source
        # A formula stays TeX, so the commands in it need no arguments.
        signature = "" if parsing_state.in_math_mode else self.argspec
        args, end_of_args = arguments(source, pos, signature)
        body, end = self._read_body(source, end_of_args)

        parsed_arguments = macrospec.ParsedMacroArgs()
        parsed_arguments.args = args
        parsed_arguments.body = body
        return parsed_arguments, pos, end - pos

    def _read_body(self, source: Source, start: int) -> tuple[Source, int]:
        r"""Return an environment's body or the code of a `\verb`, and the offset after it.

        Any other command has no body, and gives `ABSENT` and `start`.
        """
        is_environment = self.name.startswith("{")  # An environment's name is in braces, as in "{tabular}".
        if is_environment:
            end = self._end_of_body(source, start)
            return source[start:end], end
        if self.name in ("verb", "lstinline"):
            verbatim = VERB_ARGUMENT.match(source.text, start)
            if verbatim:
                return source[verbatim.start("code") : verbatim.end("code")], verbatim.end()
        return ABSENT, start

    def _end_of_body(self, source: Source, start: int) -> int:
        r"""Return the offset of the `\end` that closes this environment."""
        braced_name = self.name  # An environment's name already includes its braces, as in "{tabular}".
        begin_or_end = re.compile(r"\\(?P<command>begin|end)\s*" + re.escape(braced_name))
        depth = 1  # Another environment of the same name may stand inside.
        for match in begin_or_end.finditer(source.text, start):
            if match["command"] == "begin":
                depth += 1
            else:
                depth -= 1
            if depth == 0:
                return match.start()
        raise Problems.at(source.place_of(start), rf"\begin{braced_name} has no \end{braced_name}")


def _make_node(raw_node: Any, parent: Source) -> Node:
    r"""Return the `Node` for one of the nodes that pylatexenc has found in `parent`.

    All but text and groups have the kind "command", since rules convert them all alike, by name. The names
    of `\emph`, `\begin{quote}`, `$x$` and `&` are "emph", "{quote}", "<$>" and "<&>".
    """
    start = raw_node.pos - len("{")  # `Parser` has put a brace before the source.
    source = parent[start : start + raw_node.len]
    match raw_node:
        case latexwalker.LatexGroupNode():
            return Node(kind="group", name="", source=source, start=start, body=source[1:-1])
        case latexwalker.LatexMathNode(delimiters=(opener, closer)):
            formula = source[len(opener) : -len(closer)]
            return Node(kind="command", name=f"<{opener}>", source=source, start=start, body=formula)
        case latexwalker.LatexSpecialsNode():
            return Node(kind="command", name=f"<{raw_node.specials_chars}>", source=source, start=start)
        case latexwalker.LatexMacroNode():
            args, body = _arguments_and_body(raw_node)
            name = raw_node.macroname
            return Node(kind="command", name=name, source=source, start=start, args=args, body=body)
        case latexwalker.LatexEnvironmentNode():
            args, body = _arguments_and_body(raw_node)
            name = "{" + raw_node.environmentname + "}"
            return Node(kind="command", name=name, source=source, start=start, args=args, body=body)
        case _:
            return Node(kind="text", name="", source=source, start=start)


def _arguments_and_body(raw_node: Any) -> tuple[tuple[Source, ...], Source]:
    """Return what `_ArgumentParser` has read for a command or an environment."""
    parsed_arguments = raw_node.nodeargd
    # An unknown command has no `_ArgumentParser`, and thus neither attribute.
    args = getattr(parsed_arguments, "args", ())
    body = getattr(parsed_arguments, "body", ABSENT)
    return args, body

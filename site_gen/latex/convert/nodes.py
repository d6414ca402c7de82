"""LaTeX as a sequence of nodes, parsed by pylatexenc. What lies inside a node is parsed on demand."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from pylatexenc import latexwalker, macrospec

from site_gen.latex.scan.source import ABSENT, Source, arguments
from site_gen.problems import Problems

VERBATIM = re.compile(r"\*?(?:(\{)|(.))(?P<code>.*?)(?(1)\}|\2)")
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
        return self.args[-1] if self.args and self.body is ABSENT else self.body


class Parser:
    """Splits LaTeX into its top-level nodes. `parse` caches its results."""

    def __init__(self, signatures: Mapping[str, str]) -> None:
        """`signatures` is keyed by command name, or by environment name in braces, as in `{tabular}`."""
        self._context = macrospec.LatexContextDb()
        self._context.add_context_category(
            "known",
            macros=[macrospec.MacroSpec(name, _Arguments(name, s)) for name, s in signatures.items()],
            specials=[macrospec.SpecialsSpec(characters) for characters in ("~", "&", *LIGATURES)],
        )
        self._context.get_environment_spec = lambda name: macrospec.EnvironmentSpec(
            name, _Arguments(f"{{{name}}}", signatures.get(f"{{{name}}}", ""))
        )
        self.parse = lru_cache(maxsize=20_000)(self._parse)

    def _parse(self, source: Source) -> list[Node]:
        # Braces keep the last space, which the walker would drop.
        braced = Source(f"{{{source.text}}}", source.place)
        walker = _Walker(braced.text, self._context, tolerant_parsing=False)
        walker.source = braced
        try:
            group, _, length = walker.get_latex_braced_group(0)
        except latexwalker.LatexWalkerParseError as error:
            open_offsets = [offset for _, offset, *_ in error.open_contexts]
            error_offset = error.pos or 0
            place = braced.place_of(open_offsets[0] if open_offsets else error_offset)
            raise Problems.at(place, f"unbalanced braces, $ or environments ({error.msg})") from None
        if length < len(braced.text):
            raise Problems.at(braced.place_of(length), "unbalanced }: it closes nothing")
        return [
            _node(raw, source) for raw in group.nodelist if not isinstance(raw, latexwalker.LatexCommentNode)
        ]


class _Walker(latexwalker.LatexWalker):  # type: ignore[misc]
    """A walker that ends a command's name where pdfTeX does, at the first letter outside ASCII."""

    def get_token(self, *args: Any, **kwargs: Any) -> Any:
        token = super().get_token(*args, **kwargs)
        if token.tok != "macro" or token.arg.isascii():
            return token
        name = re.match("[a-zA-Z]+", token.arg)
        if not name:
            return token
        return latexwalker.LatexToken("macro", name[0], token.pos, len(name[0]) + 1, token.pre_space)


class _Arguments:
    """An argument parser for pylatexenc that leaves arguments and bodies unparsed, as they may be TikZ or a
    URL.
    """

    def __init__(self, name: str, signature: str) -> None:
        self.name, self.argspec = name, signature

    def parse_args(self, w: Any, pos: int, parsing_state: Any) -> tuple[Any, int, int]:
        """Return the arguments at `pos`, their offset and their length, as pylatexenc expects."""
        source: Source = w.source
        args, end = arguments(source, pos, "" if parsing_state.in_math_mode else self.argspec)
        parsed = macrospec.ParsedMacroArgs()
        parsed.args, parsed.body = args, ABSENT
        is_environment = self.name.startswith("{")
        if is_environment:
            parsed.body = source[end : self._end_of_body(source, end)]
            end += len(parsed.body.text)
        elif self.name in ("verb", "lstinline") and (verbatim := VERBATIM.match(source.text, pos)):
            parsed.body = source[verbatim.start("code") : verbatim.end("code")]
            end = verbatim.end()
        return parsed, pos, end - pos

    def _end_of_body(self, source: Source, start: int) -> int:
        r"""Return the offset of the `\end` that closes this environment."""
        depth = 1
        for edge in re.compile(rf"\\(begin|end)\s*{re.escape(self.name)}").finditer(source.text, start):
            depth += 1 if edge[1] == "begin" else -1
            if not depth:
                return edge.start()
        raise Problems.at(source.place_of(start), rf"\begin{self.name} has no \end{self.name}")


def _node(raw: Any, parent: Source) -> Node:
    """Return the `Node` for one of pylatexenc's nodes."""
    start = raw.pos - 1  # The parser has put a brace before the source.
    source = parent[start : start + raw.len]
    match raw:
        case latexwalker.LatexGroupNode():
            return Node("group", "", source, start, body=source[1:-1])
        case latexwalker.LatexMathNode(delimiters=(opener, closer)):
            return Node("command", f"<{opener}>", source, start, body=source[len(opener) : -len(closer)])
        case latexwalker.LatexSpecialsNode():
            return Node("command", f"<{raw.specials_chars}>", source, start)
        case latexwalker.LatexMacroNode() | latexwalker.LatexEnvironmentNode():
            name = getattr(raw, "macroname", None) or f"{{{raw.environmentname}}}"
            args = getattr(raw.nodeargd, "args", ())
            body = getattr(raw.nodeargd, "body", ABSENT)
            return Node("command", name, source, start, args, body)
        case _:
            return Node("text", "", source, start)

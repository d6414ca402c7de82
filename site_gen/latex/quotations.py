r"""Finds each `\demovalue` in the whole text of a book, and the formula around it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from site_gen.latex.convert.rules.evidence import DEMOVALUE, quotation
from site_gen.latex.scan.document import LatexDocument
from site_gen.latex.scan.expansion import MAX_DEPTH, MAX_LENGTH, expansion, signature, used_macros
from site_gen.latex.scan.source import VERBATIM, Call, Source, calls, substitute
from site_gen.problems import Problems
from site_gen.tex.macros import DEFINITION, Macro, definition_at

MATH_ENVIRONMENT = (
    r"\{(?:equation|align|alignat|flalign|gather|multline|eqnarray|IEEEeqnarray|dmath|empheq"
    r"|displaymath|math)\*?\}"
)
MATH_TOKEN = re.compile(
    rf"{VERBATIM}|(?P<opens>\\[(\[]|\\begin\s*{MATH_ENVIRONMENT})|(?P<closes>\\[)\]]|\\end\s*{MATH_ENVIRONMENT})"
    r"|(?P<dollars>\$\$?)|\\.|[{}]",
    re.S,
)
ENVIRONMENT_EDGE = re.compile(r"\\(?P<edge>begin|end)\s*(?P<name>\{[^{}]*\})")


def quotations_in(document: LatexDocument) -> Iterator[str]:
    """Yield each quoted value as `{{ demo.variable }}`, and each formula that has one as `$…$`."""
    macros = {name: macro for name, macro in document.macros.items() if name != "demovalue"}
    for source in document.texts:
        yield from _values(source)
        # No formula spans an empty line, so a stray dollar sign cannot mislead beyond its paragraph.
        for text in _without_definitions(source).split("\n\n"):
            bodies = [macro.body for macro in used_macros(text, macros)]
            if any(r"\demovalue" in tex for tex in (text, *bodies)):
                paragraph = source.rewritten(_with_environments_expanded(text, document))
                paragraph = _with_macros_expanded(paragraph, macros)
                yield from _values(paragraph)
                yield from _formulas_with_values(paragraph)


def _values(source: Source) -> Iterator[str]:
    r"""Yield the quotation for each `\demovalue` that names a value."""
    if r"\demovalue" not in source.text:
        return
    for call in calls(source, DEMOVALUE):
        if typed := _quotation_of(call):
            yield typed


def _quotation_of(call: Call) -> str:
    """Return the quotation for a call, or "" if it names no value, as in the definition of a macro."""
    try:
        typed = quotation(*call.args)
    except Problems:
        return ""
    return "" if "#" in typed else typed


def _without_definitions(source: Source) -> str:
    """Return a source's text without its definitions of macros."""
    kept = []
    cursor = 0
    for head in DEFINITION.finditer(source.text):
        found = definition_at(source.text, head.start(), source.place)
        if found and head.start() >= cursor:
            kept.append(source.text[cursor : head.start()])
            _, cursor = found
    kept.append(source.text[cursor:])
    return "".join(kept)


def _with_environments_expanded(text: str, document: LatexDocument) -> str:
    """Return text with the code that begins and ends each of the authors' own environments."""

    def code(found: re.Match[str]) -> str:
        if found["name"] not in document.environments:
            return found[0]
        opening, closing = document.environments[found["name"]]
        tex = opening.body if found["edge"] == "begin" else closing
        return f"{tex} "

    return ENVIRONMENT_EDGE.sub(code, text)


def _with_macros_expanded(paragraph: Source, macros: Mapping[str, Macro]) -> Source:
    """Return a paragraph with the authors' macros written out, as far as they can be."""
    signatures = {name: signature(macro) for name, macro in macros.items()}

    def body(call: Call) -> str:
        return expansion(macros[call.name], call.args)

    with suppress(Problems):  # An argument may end in a later paragraph.
        for _ in range(MAX_DEPTH):
            expanded = substitute(paragraph, signatures, body)
            if expanded == paragraph or len(expanded.text) > MAX_LENGTH:
                break
            paragraph = expanded
    return paragraph


def _formulas_with_values(paragraph: Source) -> Iterator[str]:
    r"""Yield each formula that has a `\demovalue`, with a quotation in its place."""
    formulas = list(_formulas(paragraph))
    with suppress(Problems):  # A formula with unbalanced braces is LaTeX's to report.
        formulas += (call.args[0] for call in calls(paragraph, {"ensuremath": "{"}))
        for formula in formulas:
            if r"\demovalue" in formula.text:
                # TeX's double braces must not be taken for a demo's value.
                tex = re.sub(r"\{(?=\{)", "{ ", formula.tex)
                quoted = substitute(formula.rewritten(tex), DEMOVALUE, _quotation_of)
                yield f"${quoted.word}$"


def _formulas(paragraph: Source) -> Iterator[Source]:
    """Yield the TeX between each pair of math delimiters that stand in the same group."""
    # For each open group, this is the delimiter that has opened a formula in it, if any.
    openings: list[re.Match[str] | None] = [None]
    cursor = 0
    while token := MATH_TOKEN.search(paragraph.text, cursor):
        cursor = token.end()
        opening = openings[-1]
        if token[0] == "{":
            openings.append(None)
        elif token[0] == "}":
            openings.pop()
            if not openings:  # A stray brace has closed the outermost level, which starts afresh.
                openings.append(None)
        elif opening and (token["closes"] or token["dollars"]):
            yield paragraph[opening.end() : token.start()]
            openings[-1] = None
            if opening[0] == "$":
                cursor = token.start() + 1  # In $a$$b$, the next dollar sign opens another formula.
        elif token["opens"] or token["dollars"]:
            openings[-1] = token

r"""Finds each `\demovalue` in the whole text of a book, and the formula around it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from site_gen.latex.convert.rules.evidence import DEMOVALUE_SIGNATURE, value_quotation
from site_gen.latex.scan.document import LatexDocument
from site_gen.latex.scan.expansion import MAX_DEPTH, MAX_LENGTH, expansion, signature, used_macros
from site_gen.latex.scan.source import VERBATIM, Call, Source, calls, substitute
from site_gen.problems import Problems
from site_gen.tex.macros import DEFINITION, Macro, definition_at

MATH_ENVIRONMENT = (
    r"\{(?:equation|align|alignat|flalign|gather|multline|eqnarray|IEEEeqnarray|dmath|empheq"
    r"|displaymath|math)\*?\}"
)
# This matches what opens or closes a formula or a group, such as `\[`, `\end{align}`, `$` or `{`. Verbatim
# text and escapes are matched too, so that the signs in them are passed over.
MATH_TOKEN = re.compile(
    rf"{VERBATIM}|(?P<opens>\\[(\[]|\\begin\s*{MATH_ENVIRONMENT})|(?P<closes>\\[)\]]|\\end\s*{MATH_ENVIRONMENT})"
    r"|(?P<dollars>\$\$?)|\\.|[{}]",
    re.S,
)
BRACE_BEFORE_BRACE = re.compile(r"\{(?=\{)")  # This matches the first brace of `{{`.
# This matches `\begin{box}` and `\end{box}`.
ENVIRONMENT_EDGE = re.compile(r"\\(?P<edge>begin|end)\s*(?P<name>\{[^{}]*\})")


def quotations_in(document: LatexDocument) -> Iterator[str]:
    """Yield each quoted value as `{{ demo.variable }}`, and each formula that has one as `$…$`."""
    macros = {name: macro for name, macro in document.macros.items() if name != "demovalue"}
    for source in document.texts:
        yield from _value_quotations(source)

        # Further values and formulas may appear once the authors' macros are written out.
        # No formula spans an empty line, so a stray dollar sign cannot mislead beyond its paragraph.
        for paragraph_text in _without_definitions(source).split("\n\n"):
            if not _uses_demovalue(paragraph_text, macros):
                continue
            paragraph = source.rewritten(_with_environments_expanded(paragraph_text, document))
            paragraph = _with_macros_expanded(paragraph, macros)
            yield from _value_quotations(paragraph)
            yield from _formulas_with_values(paragraph)


def _uses_demovalue(text: str, macros: Mapping[str, Macro]) -> bool:
    r"""Return whether some LaTeX uses `\demovalue`, directly or through one of the macros."""
    if r"\demovalue" in text:
        return True
    return any(r"\demovalue" in macro.body for macro in used_macros(text, macros))


def _value_quotations(source: Source) -> Iterator[str]:
    r"""Yield the quotation for each `\demovalue` that names a value."""
    if r"\demovalue" not in source.text:
        return
    for call in calls(source, DEMOVALUE_SIGNATURE):
        quotation = _quotation_of(call)
        if quotation:
            yield quotation


def _quotation_of(call: Call) -> str:
    """Return the quotation for a call, or "" if it names no value, as in the definition of a macro."""
    try:
        quotation = value_quotation(*call.args)
    except Problems:
        return ""
    has_macro_parameter = "#" in quotation
    return "" if has_macro_parameter else quotation


def _without_definitions(source: Source) -> str:
    """Return a source's text without its definitions of macros."""
    parts = []
    cursor = 0
    for head in DEFINITION.finditer(source.text):
        is_inside_previous_definition = head.start() < cursor
        if is_inside_previous_definition:
            continue
        definition = definition_at(source.text, head.start(), source.place)
        if definition:
            _, definition_end = definition
            parts.append(source.text[cursor : head.start()])
            cursor = definition_end
    parts.append(source.text[cursor:])
    return "".join(parts)


def _with_environments_expanded(text: str, document: LatexDocument) -> str:
    r"""Return text with each `\begin` and `\end` of the authors' environments replaced by its code."""

    def code_for(match: re.Match[str]) -> str:
        if match["name"] not in document.environments:
            return match[0]
        begin_macro, end_code = document.environments[match["name"]]
        code = begin_macro.body if match["edge"] == "begin" else end_code
        return code + " "

    return ENVIRONMENT_EDGE.sub(code_for, text)


def _with_macros_expanded(paragraph: Source, macros: Mapping[str, Macro]) -> Source:
    """Return a paragraph with the authors' macros written out, as far as they can be."""
    signatures = {name: signature(macro) for name, macro in macros.items()}

    def expand_call(call: Call) -> str:
        return expansion(macros[call.name], call.args)

    with suppress(Problems):  # An argument may end in a later paragraph.
        for _ in range(MAX_DEPTH):  # Each round expands the macros that the round before has brought in.
            expanded_paragraph = substitute(paragraph, signatures, expand_call)
            if expanded_paragraph == paragraph or len(expanded_paragraph.text) > MAX_LENGTH:
                break
            paragraph = expanded_paragraph
    return paragraph


def _formulas_with_values(paragraph: Source) -> Iterator[str]:
    r"""Yield each formula that has a `\demovalue`, with a quotation in its place."""
    formulas = list(_delimited_formulas(paragraph))
    with suppress(Problems):  # A formula with unbalanced braces is LaTeX's to report.
        for call in calls(paragraph, {"ensuremath": "{"}):
            formulas.append(call.args[0])
        for formula in formulas:
            if r"\demovalue" not in formula.text:
                continue
            # TeX's double braces must not be taken for a demo's value.
            tex = BRACE_BEFORE_BRACE.sub("{ ", formula.tex)
            with_quotations = substitute(formula.rewritten(tex), DEMOVALUE_SIGNATURE, _quotation_of)
            yield f"${with_quotations.word}$"


def _delimited_formulas(paragraph: Source) -> Iterator[Source]:
    """Yield the TeX between each pair of math delimiters that stand in the same group."""
    # This stack has an item for each open group: the delimiter that has opened a formula in it, or None.
    open_delimiters: list[re.Match[str] | None] = [None]
    cursor = 0
    while token := MATH_TOKEN.search(paragraph.text, cursor):
        cursor = token.end()
        open_delimiter = open_delimiters[-1]
        can_open = token["opens"] or token["dollars"]
        can_close = token["closes"] or token["dollars"]
        if token[0] == "{":
            open_delimiters.append(None)
        elif token[0] == "}":
            open_delimiters.pop()
            if not open_delimiters:  # A stray brace has closed the outermost level, which starts afresh.
                open_delimiters.append(None)
        elif open_delimiter and can_close:
            yield paragraph[open_delimiter.end() : token.start()]
            open_delimiters[-1] = None
            if open_delimiter[0] == "$":
                cursor = token.start() + 1  # In $a$$b$, the next dollar sign opens another formula.
        elif can_open:
            open_delimiters[-1] = token

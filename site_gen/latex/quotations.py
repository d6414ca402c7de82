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
ENSUREMATH_SIGNATURE = {"ensuremath": "{"}  # The command takes one mandatory argument.


def quotations_in(document: LatexDocument) -> Iterator[str]:
    """Yield each quoted value as `{{ demo.variable }}`, and each formula that has one as `$…$`."""
    # The calls of \demovalue are what is searched for, so that macro must never be written out.
    macros = {name: macro for name, macro in document.macros.items() if name != "demovalue"}
    for source in document.texts:
        yield from _value_quotations(source)
        # Further values and formulas may appear once the authors' macros are written out.
        for paragraph in _expanded_paragraphs_with_values(source, macros, document):
            yield from _value_quotations(paragraph)
            yield from _formulas_with_values(paragraph)


def _expanded_paragraphs_with_values(
    source: Source, macros: Mapping[str, Macro], document: LatexDocument
) -> Iterator[Source]:
    r"""Yield each paragraph that uses `\demovalue`, with the authors' environments and macros written out.

    Paragraphs are taken one by one, so that a stray dollar sign cannot pair with one in another paragraph.
    """
    for paragraph_text in _without_definitions(source).split("\n\n"):
        if _uses_demovalue(paragraph_text, macros):
            paragraph = Source(_with_environments_expanded(paragraph_text, document), source.place)
            yield _with_macros_expanded(paragraph, macros)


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
    r"""Return `{{ fit.error }}` for the call `\demovalue{fit.error}`, or "" if a call names no value."""
    try:
        quotation = value_quotation(*call.args)
    except Problems:
        return ""
    has_macro_parameter = "#" in quotation  # A call in a macro's definition may have #1 in its arguments.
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
        return code + " "  # The space keeps a final command apart from the letters that follow.

    return ENVIRONMENT_EDGE.sub(code_for, text)


def _with_macros_expanded(paragraph: Source, macros: Mapping[str, Macro]) -> Source:
    """Return a paragraph with the authors' macros written out, as far as they can be."""
    signatures = {name: signature(macro) for name, macro in macros.items()}

    def expand_call(call: Call) -> str:
        return expansion(macros[call.name], call.args)

    # Expanding stops with `Problems` at an argument whose closing brace is in a later paragraph.
    with suppress(Problems):
        for _ in range(MAX_DEPTH):  # Each round expands the macros that the round before has brought in.
            expanded_paragraph = substitute(paragraph, signatures, expand_call)
            if expanded_paragraph == paragraph or len(expanded_paragraph.text) > MAX_LENGTH:
                break
            paragraph = expanded_paragraph
    return paragraph


def _formulas_with_values(paragraph: Source) -> Iterator[str]:
    r"""Yield each formula that has a `\demovalue`: `\[x = \demovalue{a.b}\]` gives `$x = {{ a.b }}$`.

    Unbalanced braces are not reported, since LaTeX itself will do that.
    """
    formulas = list(_delimited_formulas(paragraph))
    try:
        formulas += [call.args[0] for call in calls(paragraph, ENSUREMATH_SIGNATURE)]
    except Problems:  # An unclosed `\ensuremath{` loses all formulas of the paragraph.
        return

    with suppress(Problems):  # An unclosed `\demovalue{` loses its formula and the later ones.
        for formula in formulas:
            if r"\demovalue" in formula.text:
                yield f"${_with_values_quoted(formula)}$"


def _with_values_quoted(formula: Source) -> str:
    r"""Return a formula on one line, with `{{ demo.variable }}` in place of each `\demovalue`."""
    # TeX's own `{{` becomes `{ {`, so that it is not taken for the start of a quoted value.
    tex = BRACE_BEFORE_BRACE.sub("{ ", formula.text_without_comments)
    quoted_formula = substitute(Source(tex, formula.place), DEMOVALUE_SIGNATURE, replacement=_quotation_of)
    return quoted_formula.collapsed_text


def _delimited_formulas(paragraph: Source) -> Iterator[Source]:
    r"""Yield the TeX between each pair of math delimiters that stand in the same group of braces.

    `$a \text{if $b$}$` gives `b`, and then `a \text{if $b$}`.
    """
    opener: re.Match[str] | None = None  # This is the delimiter of the open formula, or None outside one.
    outer_openers = []
    cursor = 0
    while token := MATH_TOKEN.search(paragraph.text, cursor):
        cursor = token.end()
        if token.group() == "{":  # A group can have formulas of its own, so any open formula has to wait.
            outer_openers.append(opener)
            opener = None
        elif token.group() == "}":  # The formula that was open before the group goes on.
            opener = outer_openers.pop() if outer_openers else None
        elif opener is not None and (token["closes"] or token["dollars"]):
            yield paragraph[opener.end() : token.start()]
            if opener.group() == "$":
                # In `$a$$b$`, the token `$$` is two delimiters, so the search goes on at its second sign.
                cursor = token.start() + len("$")
            opener = None
        elif token["opens"] or token["dollars"]:
            opener = token

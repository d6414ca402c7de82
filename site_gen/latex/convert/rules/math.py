"""Formulas stay TeX, without what only LaTeX could resolve: links, index entries and foreign labels."""

import re
import textwrap
from dataclasses import replace

from site_gen.latex.convert import units
from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.formulas import GLOSSARY_COMMANDS, with_dummy_values
from site_gen.latex.convert.glossary import LabelTarget
from site_gen.latex.convert.markdown import WIDTH
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import NO_WRAP_SPACE, FixedLines, RawMarkdown, keep_on_one_line
from site_gen.latex.convert.rules.evidence import DEMOVALUE_SIGNATURE, value_quotation
from site_gen.latex.convert.rules.links import linked_entry_key, printed_latex
from site_gen.latex.convert.rules.references import find_target
from site_gen.latex.languages import babel, shorthands
from site_gen.latex.scan.conditionals import IN_MATH
from site_gen.latex.scan.expansion import expand_formula
from site_gen.latex.scan.source import ABSENT, Call, Source, substitute
from site_gen.latex.scan.terms import SIGNATURES
from site_gen.problems import Problems
from site_gen.tex.macros import COMMAND

rule = Rules()

NUMBERED_ENVIRONMENTS = ("equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray")
LATEX_ONLY_COMMANDS = SIGNATURES | dict.fromkeys(["index", "label", "ref", "eqref", "todo"], "[{")
TEXT_COMMANDS = dict.fromkeys(
    ["text", "mbox", "textrm", "textit", "textbf", "textsf", "textnormal", "intertext"], "{"
)
FOREIGN_TEXT_COMMANDS = dict.fromkeys([*babel.LANGUAGE_MACROS, "textlatin"], "[{") | {
    "foreignlanguage": "[{{"
}
MAX_UNWRAPPED_LENGTH = 60  # An inline formula up to this length stays on one line.
# This matches a backslash at the end of a line, after any number of line breaks `\\`.
BACKSLASH_AT_LINE_END = re.compile(r"(?<!\\)(?P<line_breaks>(?:\\\\)*)\\$", re.M)
BRACES_LIKE_A_VALUE = re.compile(r"\{\{(?=\s*[\w+-]+\.[^\W\d])")  # This matches the `{{` of `{{a.b}}`.
UNESCAPED_SIGN = re.compile(r"(?<!\\)(?P<sign>[%&#])")  # This matches `%`, but not that of `\%`.


@rule(r"<$> <\(> {math}")
@rule("ensuremath", "{")
def convert_inline_formula(converter: Converter, node: Node) -> Pieces:
    """Convert an inline formula to Markdown with its whitespace collapsed. An empty one gives nothing."""
    tex = _convert_formula(converter, node.content, is_display=False, is_numbered=False)
    one_line = " ".join(tex.split())
    if not one_line:
        return []
    return [_inline_markdown(one_line)]


@rule(r"<$$> <\[> {displaymath}")
@rule(" ".join(f"{{{name}}} {{{name}*}}" for name in NUMBERED_ENVIRONMENTS))
def convert_displayed_formula(converter: Converter, node: Node) -> Pieces:
    """Convert a displayed formula to a block between `$$` lines. An empty one gives nothing."""
    environment = node.name.strip("{}")
    # An environment such as align numbers its formula. In align* or \[…\], only a \tag does.
    is_numbered = environment in NUMBERED_ENVIRONMENTS or r"\tag" in node.body.text
    # The \begin and \end of align or align* stay in the formula, whereas \[ and \] are dropped.
    keeps_environment = environment.removesuffix("*") in NUMBERED_ENVIRONMENTS
    source = node.source if keeps_environment else node.body
    tex = _convert_formula(converter, source, is_display=True, is_numbered=is_numbered)

    lines = _wrap_tex(tex)
    if not lines:
        return []
    one_line = " ".join(lines)
    inline_form = RawMarkdown(keep_on_one_line(f"$${one_line}$$"), plain=f"${one_line}$")
    return [FixedLines("\n".join(["$$", *lines, "$$"]), inline_form)]


def _wrap_tex(tex: str) -> list[str]:
    """Return the non-blank lines of a formula, with the long ones wrapped."""
    lines = []
    for source_line in tex.split("\n"):
        wrappable_line = _protect_control_spaces(source_line)
        for line in textwrap.wrap(wrappable_line, WIDTH, break_long_words=False, break_on_hyphens=False):
            lines.append(line.replace(NO_WRAP_SPACE, " "))
    return lines


def _convert_formula(converter: Converter, source: Source, *, is_display: bool, is_numbered: bool) -> str:
    """Return a formula as TeX that the site can typeset, and record it. Raise `Problems` if that fails."""
    findings = converter.findings
    source = _without_latex_only_commands(converter, source, is_numbered=is_numbered)
    try:
        tex = converter.glossary.formulas.typesettable_tex(source, is_display)
    except Problems:
        findings.failed_formula_count += 1
        raise

    tex = _respell_for_markdown(tex)
    # The importer typesets this copy to number the equations, so each \demovalue in it becomes a 0.
    findings.formulas.append((with_dummy_values(tex), is_display))
    if r"\demovalue" in tex:
        # In the entry itself, \demovalue{fit.error} becomes {{ fit.error }}, which the build fills in.
        tex = _with_value_placeholders(Source(tex, source.place))
        # `quotations` has each piece of Markdown that shows a demo's value, which here is the whole formula.
        formula_as_markdown = f"${tex}$"
        findings.quotations.add(formula_as_markdown)
    return tex


def _respell_for_markdown(tex: str) -> str:
    """Return the same formula without the spellings that would change their meaning in an entry."""
    # A backslash that ends a line is a space in TeX. It becomes `\ {}`, which survives trimming the line.
    tex = BACKSLASH_AT_LINE_END.sub(r"\g<line_breaks>\\ {}", tex)
    # `{{a.b}}` would quote a demo's value, so it becomes `{ {a.b}}`.
    return BRACES_LIKE_A_VALUE.sub("{ {", tex)


def _with_value_placeholders(formula: Source) -> str:
    r"""Return a formula with `{{ fit.error }}` in place of each call such as `\demovalue{fit.error}`."""
    return substitute(formula, DEMOVALUE_SIGNATURE, lambda call: value_quotation(*call.args)).text


def _without_latex_only_commands(converter: Converter, source: Source, *, is_numbered: bool) -> Source:
    """Return a formula with everything resolved that LaTeX knows and the site's typesetter does not.

    These are the macros that do not go to `macros.tex`, conditionals, links and babel's commands.
    """
    latex_only_macros = converter.glossary.formulas.macros_to_expand | converter.local_macros
    source = expand_formula(source, latex_only_macros)
    may_have_conditional = r"\if" in source.text
    if may_have_conditional:
        source = converter.document.conditionals.resolve_conditionals(source, IN_MATH)

    resolved_formula = substitute(
        source,
        LATEX_ONLY_COMMANDS,
        lambda call: _resolve_latex_only_command(converter, call, is_numbered=is_numbered),
    )
    return substitute(
        resolved_formula,
        TEXT_COMMANDS | FOREIGN_TEXT_COMMANDS,
        lambda call: _simplify_text_command(converter, call, resolved_formula[call.start : call.end]),
    )


def _resolve_latex_only_command(converter: Converter, call: Call, *, is_numbered: bool) -> str:
    """Return the TeX that replaces a glossary link, label, reference or index command inside a formula."""
    if call.name in GLOSSARY_COMMANDS:
        return _term_as_tex(converter, call)
    if call.name in ("ref", "eqref"):
        return _reference_as_tex(converter, call)
    if call.name == "label" and is_numbered:
        label = call.args[-1].collapsed_text
        # The number is filled in once all the entry's equations are known.
        converter.findings.targets[label] = LabelTarget(converter.key, "equation", number="")
        return rf"\label{{{label}}}"
    return ""  # An \index, a \todo and the \label of an unnumbered formula are dropped.


def _term_as_tex(converter: Converter, call: Call) -> str:
    r"""Return the words that a command such as `\gls` prints, as `\text{…}` without a link."""
    # `endings` has the 's of \gls{tree}['s]. It is empty for the commands that take no ending.
    _star, _plus, _options, label, *endings = call.args
    key = linked_entry_key(converter, label)
    latex = printed_latex(converter, call.name, label, *endings)
    if latex is ABSENT:  # The sources lack the term, and only the dictionary has its entry.
        words = key
    else:
        # A formula can hold no link, so `in_link` is set, which turns links into plain words.
        with converter.in_scope(replace(converter.scope, in_link=True)):
            words = converter.to_plain_text(latex)
    return rf"\text{{{_escape_for_tex(words)}}}"


def _reference_as_tex(converter: Converter, call: Call) -> str:
    r"""Return the TeX for a `\ref` or `\eqref`. An unknown label is reported, and printed in brackets."""
    *_options, label = call.args
    try:
        target = find_target(converter, label)
    except Problems as failure:
        converter.findings.problems += failure.problems
        escaped_label = label.collapsed_text.replace("_", r"\_")
        return rf"\text{{[{escaped_label}]}}"

    if call.name == "ref":
        return rf"\text{{{target.number}}}"
    # The typesetter can resolve an \eqref only within the same entry.
    is_own_equation = target.key == converter.key and target.kind == "equation"
    if is_own_equation:
        return rf"\eqref{{{label.collapsed_text}}}"
    return rf"\text{{({target.number})}}"


def _simplify_text_command(converter: Converter, call: Call, whole_call: Source) -> str:
    r"""Return a call such as `\text{…}` without the shorthands and commands that the typesetter lacks.

    `whole_call` is the call's source, from its backslash to the end of its last argument.
    """
    *_options, argument = call.args
    if call.name in FOREIGN_TEXT_COMMANDS:  # A command such as \textfrench becomes \text.
        plain_text = converter.to_plain_text(whole_call)
        return _text_command_tex("text", plain_text, typed_text=argument.text)
    if _uses_babel_or_siunitx(argument):
        plain_text = converter.to_plain_text(argument)
        return _text_command_tex(call.name, plain_text, typed_text=argument.text)
    # The typesetter knows the call's commands, so only its shorthands have to be replaced.
    return shorthands.expand(converter.language.shorthands, whole_call.text)


def _uses_babel_or_siunitx(source: Source) -> bool:
    command_names = COMMAND.findall(source.text)
    return any(name in babel.COMMANDS or name in units.SIGNATURES for name in command_names)


def _text_command_tex(command: str, plain_text: str, typed_text: str) -> str:
    r"""Return `\command{plain_text}`, where `plain_text` is the conversion of `typed_text`."""
    # The conversion has trimmed the text, but in a formula its outer spaces count.
    space_before = " " if typed_text[:1].isspace() else ""
    space_after = " " if typed_text[-1:].isspace() else ""
    text = space_before + _escape_for_tex(plain_text) + space_after
    return rf"\{command}{{{text}}}"


def _escape_for_tex(words: str) -> str:
    """Return text with a backslash before each `%`, `&` and `#` that lacks one."""
    return UNESCAPED_SIGN.sub(r"\\\g<sign>", words)


def _inline_markdown(tex: str) -> RawMarkdown:
    """Return TeX as an inline formula. A short one stays on one line, and a long one may be wrapped."""
    # A dollar sign or a backtick inside could end a formula that stands between dollar signs.
    needs_parentheses = "$" in tex or "`" in tex
    formula = rf"\({tex}\)" if needs_parentheses else f"${tex}$"
    if len(tex) <= MAX_UNWRAPPED_LENGTH:
        return RawMarkdown(keep_on_one_line(formula), plain=formula)
    wrappable_formula = _protect_control_spaces(formula)
    return RawMarkdown(wrappable_formula, plain=formula)


def _protect_control_spaces(tex: str) -> str:
    r"""Return TeX on one line, with `NO_WRAP_SPACE` in each `\ `, so that wrapping does not split it."""
    one_line = " ".join(tex.split())
    return one_line.replace("\\ ", "\\" + NO_WRAP_SPACE)

"""Formulas stay TeX, without what only LaTeX could resolve: links, index entries and foreign labels."""

import re
import textwrap
from dataclasses import replace
from functools import partial

from site_gen.latex.convert import units
from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.formulas import without_values
from site_gen.latex.convert.glossary import LabelTarget
from site_gen.latex.convert.markdown import WIDTH
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import GLUE, Lines, RawMarkdown, glued
from site_gen.latex.convert.rules.evidence import DEMOVALUE, quotation
from site_gen.latex.convert.rules.links import key_of, printed
from site_gen.latex.convert.rules.references import target_of
from site_gen.latex.languages import babel, shorthands
from site_gen.latex.scan.conditionals import IN_MATH
from site_gen.latex.scan.expansion import expanded
from site_gen.latex.scan.source import ABSENT, Call, Source, substitute
from site_gen.latex.scan.terms import FORMS, SIGNATURES
from site_gen.problems import Problems
from site_gen.tex.macros import COMMAND

rule = Rules()

NUMBERED = ("equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray")
FOR_LATEX = SIGNATURES | dict.fromkeys(["index", "label", "ref", "eqref", "todo"], "[{")
TEXT = dict.fromkeys(["text", "mbox", "textrm", "textit", "textbf", "textsf", "textnormal", "intertext"], "{")
FOREIGN_TEXT = dict.fromkeys([*babel.LANGUAGE_MACROS, "textlatin"], "[{") | {"foreignlanguage": "[{{"}
LONGEST_UNBROKEN = 60


@rule(r"<$> <\(> {math}")
@rule("ensuremath", "{")
def inline_formula(converter: Converter, node: Node) -> Pieces:
    tex = " ".join(_formula(converter, node.content, display=False, is_numbered=False).split())
    return [_inline(tex)] if tex else []


@rule(r"<$$> <\[> {displaymath}")
@rule(" ".join(f"{{{name}}} {{{name}*}}" for name in NUMBERED))
def displayed_formula(converter: Converter, node: Node) -> Pieces:
    is_environment = node.name.strip("{*}") in NUMBERED
    is_unstarred_environment = node.name.strip("{}") in NUMBERED
    is_numbered = is_unstarred_environment or r"\tag" in node.body.text
    source = node.source if is_environment else node.body
    tex = _formula(converter, source, display=True, is_numbered=is_numbered)
    lines: list[str] = []
    for line in tex.split("\n"):
        wrapped = textwrap.wrap(_breakable(line), WIDTH, break_long_words=False, break_on_hyphens=False)
        lines += [part.replace(GLUE, " ") for part in wrapped]
    if not lines:
        return []
    one_line = " ".join(lines)
    inline_form = RawMarkdown(glued(f"$${one_line}$$"), plain=f"${one_line}$")
    return [Lines("\n".join(["$$", *lines, "$$"]), inline_form)]


def _formula(converter: Converter, source: Source, display: bool, is_numbered: bool) -> str:
    """Return a formula as TeX that the site can typeset, and record it. Raise `Problems` if that fails."""
    formulas = converter.glossary.formulas
    source = expanded(source, formulas.to_expand | converter.local_macros)
    if r"\if" in source.text:
        source = converter.document.conditionals.decided(source, IN_MATH)
    source = substitute(source, FOR_LATEX, lambda call: _resolved(converter, call, is_numbered))
    source = substitute(source, TEXT | FOREIGN_TEXT, partial(_words, converter, source))
    try:
        tex = formulas.typesettable(source, display)
    except Problems:
        converter.findings.failed_formulas += 1
        raise
    # A backslash at the end of a line is a control space, which trimming would break.
    tex = re.sub(r"(?<!\\)((?:\\\\)*)\\$", r"\1\\ {}", tex, flags=re.M)
    # TeX's double braces must not be taken for a demo's value.
    tex = re.sub(r"\{\{(?=\s*[\w+-]+\.[^\W\d])", "{ {", tex)
    converter.findings.formulas.append((without_values(tex), display))
    if r"\demovalue" in tex:
        tex = substitute(source.rewritten(tex), DEMOVALUE, lambda call: quotation(*call.args)).text
        converter.findings.quotations.add(f"${tex}$")
    return tex


def _resolved(converter: Converter, call: Call, is_numbered: bool) -> str:
    """Return the TeX that replaces a glossary link, label, reference or index command inside a formula."""
    if call.name in FORMS:
        _, _, _, label, *ending = call.args
        key = key_of(converter, label)
        tex = printed(converter, call.name, label, *ending)
        with converter.within(replace(converter.scope, in_link=True)):
            words = key if tex is ABSENT else converter.plain(tex)
        return rf"\text{{{_escaped(words)}}}"
    label = call.args[-1]
    if call.name == "label" and is_numbered:
        converter.findings.targets[label.word] = LabelTarget(converter.key, "equation", "")
        return rf"\label{{{label.word}}}"
    if call.name in ("ref", "eqref"):
        try:
            target = target_of(converter, label)
        except Problems as failure:
            converter.findings.problems += failure.problems
            return r"\text{[" + label.word.replace("_", r"\_") + "]}"
        is_own_equation = target.key == converter.key and target.kind == "equation"
        if call.name == "eqref" and is_own_equation:
            return rf"\eqref{{{label.word}}}"
        return rf"\text{{({target.number})}}" if call.name == "eqref" else rf"\text{{{target.number}}}"
    return ""


def _words(converter: Converter, formula: Source, call: Call) -> str:
    """Return a text command in a formula without the shorthands and commands that the typesetter lacks."""
    typed = formula[call.start : call.end]
    words = call.args[-1]
    if call.name in FOREIGN_TEXT:
        command, plain = "text", converter.plain(typed)
    elif {*babel.COMMANDS, *units.SIGNATURES}.intersection(COMMAND.findall(words.text)):
        command, plain = call.name, converter.plain(words)
    else:
        return shorthands.expand(converter.language.shorthands, typed.text)
    before = " " if words.text[:1].isspace() else ""
    after = " " if words.text[-1:].isspace() else ""
    return rf"\{command}{{{before}{_escaped(plain)}{after}}}"


def _escaped(words: str) -> str:
    return re.sub(r"(?<!\\)[%&#]", r"\\\g<0>", words)


def _inline(tex: str) -> RawMarkdown:
    """Return TeX as an inline formula. Only a long one may be wrapped."""
    typed = rf"\({tex}\)" if "$" in tex or "`" in tex else f"${tex}$"
    return RawMarkdown(glued(typed) if len(tex) <= LONGEST_UNBROKEN else _breakable(typed), typed)


def _breakable(tex: str) -> str:
    """Return TeX on one line that may be wrapped at any space except a control space."""
    return " ".join(tex.split()).replace("\\ ", f"\\{GLUE}")

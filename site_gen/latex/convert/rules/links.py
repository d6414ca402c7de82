"""Links to other entries and to the web, and citations."""

import re
from dataclasses import replace
from urllib.parse import quote

from site_gen.latex.convert import markdown
from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.glossary import Glossary
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import GLUE, Piece, RawMarkdown, code, glued
from site_gen.latex.scan.source import ABSENT, Source
from site_gen.latex.scan.terms import SIGNATURES
from site_gen.problems import Problems

rule = Rules()


def term(converter: Converter, node: Node) -> Pieces:
    r"""Convert a command such as `\gls` to a link, with the words that LaTeX would print."""
    _, _, _, label, *ending = node.args
    words = printed(converter, node.name, label, *ending)
    if words is ABSENT:  # The sources lack the term, but the dictionary may have an entry for it.
        pieces = list(_link(converter, label, words))
        for part in ending:
            pieces += converter.convert(part)
        return pieces
    return _link(converter, label, words) if words else []


for name, signature in SIGNATURES.items():
    rule(name, signature)(term)


@rule("glslink glsdisp", "*[{{")
def term_in_other_words(converter: Converter, node: Node) -> Pieces:
    """Convert a link to an entry whose text is given as the last argument."""
    _, _, label, words = node.args
    return _link(converter, label, words)


@rule("glshyperlink", "[{")
def term_in_optional_words(converter: Converter, node: Node) -> Pieces:
    """Convert a link to an entry whose text may be given as an optional argument."""
    words, label = node.args
    return _link(converter, label, words or printed(converter, "gls", label))


@rule("glsseelist", "{")
def terms(converter: Converter, node: Node) -> Pieces:
    """Convert a list of labels to links that are separated by commas."""
    tex = ", ".join(rf"\gls{{{label}}}" for label in node.content.words)
    return converter.convert(node.source.rewritten(tex))


def printed(converter: Converter, command: str, label: Source, ending: Source = ABSENT) -> Source:
    """Return the LaTeX that `command` prints for a term, or `ABSENT` if the sources lack the term."""
    words = converter.ask(Glossary.printed, command, label.word, ending.tex)
    if words is None:
        return ABSENT
    # The words are placed at their term, so that a fault in them is reported once.
    return converter.document.terms[label.word].source.rewritten(words)


def key_of(converter: Converter, label: Source) -> str:
    """Return the key of the entry that a label names, or raise `Problems` if there is none."""
    if key := converter.ask(Glossary.key, label.word):
        return key
    raise Problems.at(label.place, f"this link dangles: no entry has the key '{label.word}'")


def _link(converter: Converter, label: Source, words: Source) -> Pieces:
    """Return a link to an entry, or only its words when inside another link."""
    key = key_of(converter, label)
    pieces = _unlinked(converter, words)
    if converter.scope.in_link:
        return pieces or [label.word]
    text, plain = markdown.inline(pieces), markdown.plain(pieces)
    is_name = words.tex == printed(converter, "glsname", label).tex
    link = f"[[{key}]]" if is_name or not text else glued(f"[[{key}|{text}]]")
    return [RawMarkdown(link, plain or key)]


def _unlinked(converter: Converter, words: Source) -> Pieces:
    """Convert the text of a link, in which further links become plain words."""
    with converter.within(replace(converter.scope, in_link=True)):
        return converter.convert(words)


@rule("url nolinkurl", "{")
@rule("href", "[{{")
def web_link(converter: Converter, node: Node) -> Pieces:
    """Convert a URL to a Markdown link, or to text if it is not absolute or is inside another link."""
    typed = node.args[1] if node.name == "href" else node.args[0]
    address = re.sub(r"\\(\W|_)", r"\1", typed.text.strip())
    words = _unlinked(converter, node.content) if node.name == "href" else [address]
    absolute = f"https://{address}" if address.startswith("www.") else address
    # An address without a scheme would be taken for one of the site's own.
    has_scheme = re.match("(?:https?|ftp)://|mailto:", absolute)
    if converter.scope.in_link or not has_scheme:
        return words if words == [address] else [*words, " (", address, ")"]
    target = quote(absolute, safe="%/:?#@!&+,;=~")
    link = f"<{target}>" if words == [target] else f"[{markdown.inline(words)}]({target})"
    return [RawMarkdown(link, markdown.plain(words))]


@rule("cite citep citet Citep Citet citealp citealt citeauthor citeyear", "*[[{")
@rule("parencite Parencite textcite Textcite autocite Autocite footcite smartcite supercite", "*[[{")
def citation(converter: Converter, node: Node) -> Pieces:
    """Convert a citation to `[@key]`. An unknown key is reported and stays as source."""
    _, before, after, keys = node.args
    if after is ABSENT:  # A single optional argument is the note after the citation.
        before, after = ABSENT, before
    locator = markdown.inline(_unlinked(converter, after)).replace("[", "&#91;").replace("]", "&#93;")
    known = [key for key in keys.words if converter.ask(Glossary.can_cite, key)]
    unknown = [key for key in keys.words if key not in known]
    converter.findings.cited.update(key.lower() for key in keys.words)
    pieces: list[Piece] = [*converter.convert(before), " "] if before else []
    if known:
        cited = "; ".join(f"@{key}" for key in known)
        if locator and keys.words[-1] in known:
            cited += f",{GLUE}{locator}"
        pieces.append(RawMarkdown(f"[{cited}]", ""))
    for key in unknown:
        converter.report(keys.place, f"the bibliography has no '{key}'; the citation stays as source")
        note = f"[{after.tex}]" if after and key == keys.words[-1] else ""
        if pieces:
            pieces.append(" ")
        pieces.append(code(rf"\cite{note}{{{key}}}"))
    return pieces

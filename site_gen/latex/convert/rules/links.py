"""Links to other entries and to the web, and citations."""

import re
from dataclasses import replace
from urllib.parse import quote

from site_gen.latex.convert import markdown
from site_gen.latex.convert.converter import Converter, Pieces, Rules
from site_gen.latex.convert.glossary import Glossary
from site_gen.latex.convert.nodes import Node
from site_gen.latex.convert.pieces import NO_WRAP_SPACE, Piece, RawMarkdown, code_span, keep_on_one_line
from site_gen.latex.scan.source import ABSENT, Source
from site_gen.latex.scan.terms import SIGNATURES
from site_gen.problems import Problems

rule = Rules()

ESCAPED_SIGN = re.compile(r"\\(?P<sign>\W|_)")  # This matches `\%` and `\_`.
URL_SCHEME = re.compile("(?:https?|ftp)://|mailto:")  # This matches `https://` and `mailto:`.


def convert_term_link(converter: Converter, node: Node) -> Pieces:
    r"""Convert a command such as `\gls` to a link, with the words that LaTeX would print."""
    # Only some of the commands take an ending, as in \gls{tree}['s], so `endings` has one item or none.
    _star, _plus, _options, label, *endings = node.args
    link_text = printed_latex(converter, node.name, label, *endings)
    if link_text is ABSENT:  # The sources lack the term, but the dictionary may have an entry for it.
        pieces = list(_link_to_entry(converter, label, ABSENT))
        for ending in endings:
            pieces += converter.convert(ending)
        return pieces
    if not link_text:  # The command prints a field that the term leaves empty.
        return []
    return _link_to_entry(converter, label, link_text)


for name, signature in SIGNATURES.items():
    rule(name, signature)(convert_term_link)


@rule("glslink glsdisp", "*[{{")
def convert_link_with_text(converter: Converter, node: Node) -> Pieces:
    """Convert a link to an entry whose text is given as the last argument."""
    _star, _options, label, link_text = node.args
    return _link_to_entry(converter, label, link_text)


@rule("glshyperlink", "[{")
def convert_link_with_optional_text(converter: Converter, node: Node) -> Pieces:
    """Convert a link to an entry whose text may be given as an optional argument."""
    link_text, label = node.args
    if not link_text:
        link_text = printed_latex(converter, "gls", label)
    return _link_to_entry(converter, label, link_text)


@rule("glsseelist", "{")
def convert_list_of_links(converter: Converter, node: Node) -> Pieces:
    """Convert a list of labels to links that are separated by commas."""
    labels = node.content.words
    links = ", ".join(rf"\gls{{{label}}}" for label in labels)
    return converter.convert(node.source.rewritten(links))


def printed_latex(converter: Converter, command: str, label: Source, ending: Source = ABSENT) -> Source:
    """Return the LaTeX that `command` prints for a term, or `ABSENT` if the sources lack the term."""
    latex = converter.ask(Glossary.printed_latex, command, label.word, ending.tex)
    if latex is None:
        return ABSENT
    # The LaTeX gets the place of its term, so that a fault in it is reported once.
    term = converter.document.terms[label.word]
    return Source(latex, term.source.place)


def linked_entry_key(converter: Converter, label: Source) -> str:
    """Return the key of the entry that a label names, or raise `Problems` if there is none."""
    key = converter.ask(Glossary.entry_key, label.word)
    if not key:
        raise Problems.at(label.place, f"this link dangles: no entry has the key '{label.word}'")
    return key


def _link_to_entry(converter: Converter, label: Source, link_text: Source) -> Pieces:
    """Return a link to an entry, as `[[key]]` or `[[key|text]]`, or only its text inside another link."""
    key = linked_entry_key(converter, label)
    text_pieces = _convert_link_text(converter, link_text)
    if converter.scope.in_link:
        return text_pieces or [label.word]

    markdown_text = markdown.to_inline(text_pieces)
    plain_text = markdown.to_plain_text(text_pieces)
    entry_name = printed_latex(converter, "glsname", label)
    # A link without a text shows the entry's name.
    needs_text = markdown_text and link_text.tex != entry_name.tex
    if needs_text:
        link = keep_on_one_line(f"[[{key}|{markdown_text}]]")
    else:
        link = f"[[{key}]]"
    return [RawMarkdown(link, plain=plain_text or key)]


def _convert_link_text(converter: Converter, link_text: Source) -> Pieces:
    """Convert the text of a link, in which further links become plain words."""
    with converter.in_scope(replace(converter.scope, in_link=True)):
        return converter.convert(link_text)


@rule("url nolinkurl", "{")
@rule("href", "[{{")
def convert_web_link(converter: Converter, node: Node) -> Pieces:
    """Convert a URL to a Markdown link, or to text if it is not absolute or is inside another link."""
    if node.name == "href":
        _options, url_argument, text_argument = node.args
        address = _unescape_url(url_argument)
        link_text = _convert_link_text(converter, text_argument)
    else:
        address = _unescape_url(node.content)
        link_text = [address]

    full_address = f"https://{address}" if address.startswith("www.") else address
    # An address without a scheme would be taken for one of the site's own.
    can_link = URL_SCHEME.match(full_address) and not converter.scope.in_link
    if not can_link:
        if link_text == [address]:
            return link_text
        return [*link_text, " (", address, ")"]

    url = quote(full_address, safe="%/:?#@!&+,;=~")
    if link_text == [url]:
        link = f"<{url}>"
    else:
        link = f"[{markdown.to_inline(link_text)}]({url})"
    return [RawMarkdown(link, plain=markdown.to_plain_text(link_text))]


def _unescape_url(argument: Source) -> str:
    r"""Return a URL without TeX's escapes: `a\_b\#c` gives `a_b#c`."""
    return ESCAPED_SIGN.sub(r"\g<sign>", argument.text.strip())


@rule("cite citep citet Citep Citet citealp citealt citeauthor citeyear", "*[[{")
@rule("parencite Parencite textcite Textcite autocite Autocite footcite smartcite supercite", "*[[{")
def convert_citation(converter: Converter, node: Node) -> Pieces:
    """Convert a citation to `[@key]`. An unknown key is reported and stays as source."""
    _star, prenote, postnote, key_list = node.args
    if postnote is ABSENT:  # A single optional argument is the note after the citation.
        prenote, postnote = ABSENT, prenote
    locator = markdown.to_inline(_convert_link_text(converter, postnote))
    locator = locator.replace("[", "&#91;").replace("]", "&#93;")  # It will stand between brackets.

    keys = key_list.words
    known_keys = [key for key in keys if converter.ask(Glossary.can_cite, key)]
    unknown_keys = [key for key in keys if key not in known_keys]
    converter.findings.cited_keys.update(key.lower() for key in keys)

    pieces: list[Piece] = []
    if prenote:
        pieces += [*converter.convert(prenote), " "]
    # The note after a citation, such as "p. 3", belongs to its last key.
    if known_keys:
        citation = "; ".join(f"@{key}" for key in known_keys)
        if locator and keys[-1] in known_keys:
            citation += f",{NO_WRAP_SPACE}{locator}"
        pieces.append(RawMarkdown(f"[{citation}]", plain=""))
    for key in unknown_keys:
        converter.report(key_list.place, f"the bibliography has no '{key}'; the citation stays as source")
        has_postnote = postnote and key == keys[-1]
        optional_argument = f"[{postnote.tex}]" if has_postnote else ""
        if pieces:
            pieces.append(" ")
        pieces.append(code_span(rf"\cite{optional_argument}{{{key}}}"))
    return pieces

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
URL_PUNCTUATION = "%/:?#@!&+,;=~"  # These signs are not percent-encoded in a link's URL.
URL_SCHEME = re.compile("(?:https?|ftp)://|mailto:")  # This matches `https://` and `mailto:`.


def convert_term_link(converter: Converter, node: Node) -> Pieces:
    r"""Convert a command such as `\gls` to a link, with the words that LaTeX would print."""
    # `endings` has the 's of \gls{tree}['s]. It is empty for the commands that take no ending.
    _star, _plus, _options, label, *endings = node.args
    link_text = printed_latex(converter, node.name, label, *endings)
    if link_text is ABSENT:
        # The sources lack the term, but the dictionary may have its entry, whose name the link then shows.
        pieces = list(_link_to_entry(converter, label, link_text=ABSENT))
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
    return converter.convert(node.source.with_text(links))


def printed_latex(converter: Converter, command: str, label: Source, ending: Source = ABSENT) -> Source:
    r"""Return the LaTeX that `command` prints for a term, or `ABSENT` if the sources lack the term.

    The `ending` is the text to append, as in `\gls{tree}['s]`.
    """
    latex = converter.ask(Glossary.printed_latex, command, label.collapsed_text, ending.text_without_comments)
    if latex is None:
        return ABSENT
    # The LaTeX gets the place of the term's definition, so that a fault in it is reported once, not per link.
    term = converter.document.terms[label.collapsed_text]
    return Source(latex, term.source.place)


def linked_entry_key(converter: Converter, label: Source) -> str:
    """Return the key of the entry that a label names, or raise `Problems` if there is none."""
    key = converter.ask(Glossary.entry_key, label.collapsed_text)
    if not key:
        raise Problems.at(label.place, f"this link dangles: no entry has the key '{label.collapsed_text}'")
    return key


def _link_to_entry(converter: Converter, label: Source, link_text: Source) -> Pieces:
    """Return a link to an entry, as `[[key]]` or `[[key|text]]`, or only its text inside another link."""
    key = linked_entry_key(converter, label)
    text_pieces = _convert_link_text(converter, link_text)
    if converter.scope.in_link:
        return text_pieces or [label.collapsed_text]

    markdown_text = markdown.to_inline(text_pieces)
    plain_text = markdown.to_plain_text(text_pieces)
    entry_name = printed_latex(converter, command="glsname", label=label)
    # `[[key]]` shows the entry's name, so only another text has to be written out.
    differs_from_name = link_text.text_without_comments != entry_name.text_without_comments
    if markdown_text and differs_from_name:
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
    else:  # A command such as \url shows the address itself.
        address = _unescape_url(node.content)
        link_text = [address]

    full_address = f"https://{address}" if address.startswith("www.") else address
    # A link needs a scheme such as https:, or its address would be taken for one of the site's own.
    if URL_SCHEME.match(full_address) and not converter.scope.in_link:
        return [_web_link(link_text, full_address)]
    return _web_link_as_text(link_text, address)


def _web_link(link_text: Pieces, address: str) -> RawMarkdown:
    """Return a link as `[text](url)`, or as `<url>` if its text is just the URL."""
    url = quote(address, safe=URL_PUNCTUATION)
    is_url_the_only_piece = link_text == [url]
    link = f"<{url}>" if is_url_the_only_piece else f"[{markdown.to_inline(link_text)}]({url})"
    return RawMarkdown(link, plain=markdown.to_plain_text(link_text))


def _web_link_as_text(link_text: Pieces, address: str) -> Pieces:
    """Return a link's text and its address in parentheses, or only the text if that is the address."""
    is_address_the_only_piece = link_text == [address]
    if is_address_the_only_piece:
        return link_text
    return [*link_text, " (", address, ")"]


def _unescape_url(argument: Source) -> str:
    r"""Return a URL without TeX's escapes: `a\_b\#c` gives `a_b#c`."""
    return ESCAPED_SIGN.sub(r"\g<sign>", argument.text.strip())


@rule("cite citep citet Citep Citet citealp citealt citeauthor citeyear", "*[[{")
@rule("parencite Parencite textcite Textcite autocite Autocite footcite smartcite supercite", "*[[{")
def convert_citation(converter: Converter, node: Node) -> Pieces:
    r"""Convert a citation to `[@key]`. An unknown key is reported and stays as source.

    In `\cite[see][p. 3]{aho,berg}`, "see" is the prenote, and "p. 3" is the postnote of the last key.
    """
    prenote, postnote, key_list = _citation_arguments(node)
    converted_postnote = _convert_link_text(converter, postnote)

    keys = key_list.words
    # `ask` calls the glossary's method and records the result, so that the cache notices when it changes.
    known_keys = [key for key in keys if converter.ask(Glossary.can_cite, key)]
    unknown_keys = [key for key in keys if key not in known_keys]
    converter.findings.cited_keys.update(key.lower() for key in keys)

    pieces: list[Piece] = []
    if prenote:
        pieces += [*converter.convert(prenote), " "]
    if known_keys:
        is_last_key_known = keys[-1] in known_keys
        pieces.append(_citation_as_markdown(known_keys, converted_postnote if is_last_key_known else []))
    for key in unknown_keys:
        converter.report(key_list.place, f"the bibliography has no '{key}'; the citation stays as source")
        if pieces:
            pieces.append(" ")
        is_last_key = key == keys[-1]
        pieces.append(_citation_as_source(key, postnote if is_last_key else ABSENT))
    return pieces


def _citation_arguments(node: Node) -> tuple[Source, Source, Source]:
    """Return a citation's prenote, postnote and list of keys. A note that it lacks is `ABSENT`."""
    _star, first_note, second_note, key_list = node.args
    if second_note is ABSENT:  # A single optional argument is the postnote.
        return ABSENT, first_note, key_list
    return first_note, second_note, key_list


def _citation_as_markdown(keys: list[str], postnote: Pieces) -> RawMarkdown:
    """Return a citation such as `[@aho; @berg, p. 3]`. The postnote may be empty."""
    citation = "; ".join(f"@{key}" for key in keys)
    # The postnote will stand between brackets, so its own brackets become entities.
    escaped_postnote = markdown.to_inline(postnote).replace("[", "&#91;").replace("]", "&#93;")
    if escaped_postnote:
        citation += f",{NO_WRAP_SPACE}{escaped_postnote}"
    return RawMarkdown(f"[{citation}]", plain="")  # Plain text, such as an entry's name, omits citations.


def _citation_as_source(key: str, postnote: Source) -> RawMarkdown:
    r"""Return a code span such as `\cite[p. 3]{aho}`. The postnote may be empty."""
    optional_argument = f"[{postnote.text_without_comments}]" if postnote else ""
    return code_span(rf"\cite{optional_argument}{{{key}}}")

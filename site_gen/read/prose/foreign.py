"""Finds LaTeX, HTML and stray dollar signs in prose, which show as they were typed and get a warning."""

import re

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from site_gen.problems import suggestion
from site_gen.read.prose.boxes import BOX_KINDS

LINK_SPELLING = "[words](address)"
FIGURE_SPELLING = "![Caption](figures/name.svg)"
CITATION_SPELLING = "[@Key] or [@Key, p. 2]"
ANSWER_SPELLING = "'> [!ANSWER] Title' for a folded box, and start its other lines with '>' too"
REFERENCE_SPELLING = r"$\eqref{label}$, @fig-label or @tbl-label, or [[key]] for an entry"
LIST_SPELLING = "'- ' before each item"
# Our spellings, keyed by patterns for the names of the LaTeX commands and the HTML elements that do the same.
COMMAND_SPELLINGS = {
    "emph|textit|textsl": "*words*",
    "textbf": "**words**",
    "texttt|verb": "`code`",
    r"[a-z]*cite[a-z]*": CITATION_SPELLING,
    "[gG]ls[a-z]*|acr[a-z]+": "[[key]] or [[key|words]]",
    "url|href": LINK_SPELLING,
    "(?:eq|c|C|auto)?ref": REFERENCE_SPELLING,
    "footnote": "[^name], and '[^name]: words' in a paragraph of its own",
    "(?:sub)*section|paragraph": "'## Title' on a line of its own",
    "includegraphics": FIGURE_SPELLING,
    "item": LIST_SPELLING,
}
ELEMENT_SPELLINGS = {
    "details": ANSWER_SPELLING,
    "i|em": "*words*",
    "b|strong": "**words**",
    "code|tt": "`code`",
    "a": LINK_SPELLING,
    "img": FIGURE_SPELLING,
    "br": "a backslash at the end of the line",
    "sub|sup": "$x_1$ or $x^2$",
    "[uo]l": LIST_SPELLING,
    "table": "a table with | between its cells",
    "h[1-6]": "'## Title' on a line of its own",
}
STRAY_DOLLAR_WARNING = (
    r"this $ opens no formula; write $x$, with no space just inside the signs, or \$ for the sign itself"
)
DEFAULT_SPELLING = "Markdown, or put a formula between dollar signs"
# A dollar sign that touches a number is a price, unless the number goes on as a formula does.
PRICE = (
    r"\$ ?\d[\d.,]*+(?:[kKMB]|bn|m)?(?![\w^]| ?[\\=<>*]| ?\+ ?\w)"  # `$5` or `$1.5bn`, but not `$2x`
    r"|(?<![\w^\\=.,])\d[\d.,]*+ ?\$(?!\w)"  # `5 $`, but not `x^2$`
    r"|\b[A-Z]{2}\$"  # `US$`
)
# This matches `[!HINT]`, but not the link `[!HINT](address)`.
BOX_MARKER = re.compile(r"\[!(?P<kind>\w+)\](?![(\[])")
PRICE_OR_FOREIGN_MARKUP = re.compile(
    rf"(?P<price>{PRICE})"  # Prices come first, so that their dollar signs match nothing below.
    r"|(?P<dollar>\$+)"
    r"|\\(?P<command>[a-zA-Z]+(?=\*?[{\[])|item\b)"  # `\emph` before its argument, or `\item`
    rf"|(?<!\w)<(?P<element>{'|'.join(ELEMENT_SPELLINGS)})(?: ?/?>| (?=\w+=|open))"  # `<b>`, `<a href=`
    r"|<(?P<attached_element>br|su[bp]) ?/?>"  # These may touch a word, as in `H<sub>`.
)
DOLLAR_BACKSLASH_OR_LESS_THAN = re.compile(r"[$\\<]")


def mark_foreign(state: StateCore) -> None:
    """Add an invisible "foreign" token, whose `info` is a warning, before each text that needs one."""
    may_have_foreign_markup = DOLLAR_BACKSLASH_OR_LESS_THAN.search(state.src)
    if may_have_foreign_markup:
        for token in state.tokens:
            _mark_children(token)

    may_have_box_marker = "[!" in state.src  # An example is `> [!HINT]`.
    if may_have_box_marker:
        # The text of a block quote's first paragraph stands two tokens after the quote's opening.
        for token, inline in zip(state.tokens, state.tokens[2:], strict=False):
            if token.type == "blockquote_open":
                _mark_unknown_box(inline)


def _mark_unknown_box(inline: Token) -> None:
    """Add a warning if a block quote's first paragraph starts with a marker such as `[!HINT]`.

    The quotes whose marker names an existing kind of box have become boxes by now.
    """
    marker = BOX_MARKER.match(inline.content)
    if not marker or not inline.children:
        return
    kinds = [kind.upper() for kind in BOX_KINDS]
    fix = suggestion(marker["kind"], kinds, f"use one of {', '.join(kinds)}")
    warning = f"{marker.group()} is no kind of box, so it shows as typed{fix}"
    inline.children.insert(0, _warning_token(marker.group(), warning))


def _mark_children(parent: Token) -> None:
    """Insert a warning token before each of a token's descendants that holds LaTeX, HTML or a stray `$`."""
    if not parent.children:
        return
    new_children = []
    # The TeX after a stray `$` was meant as a formula, so the warning about the `$` is the last one here.
    has_met_stray_dollar = False
    for index, child in enumerate(parent.children):
        if child.children:
            _mark_children(child)
        if not has_met_stray_dollar:
            for match in _find_foreign_markup(parent.children, index):
                new_children.append(_warning_token(match.group(), _warning_for(match)))
                if match["dollar"]:
                    has_met_stray_dollar = True
                    break
        new_children.append(child)
    parent.children = new_children


def _find_foreign_markup(tokens: list[Token], index: int) -> list[re.Match[str]]:
    """Return the matches for the LaTeX, the HTML and the stray `$` that begin in the token at an index."""
    token = tokens[index]
    # Every match has one of these three characters, so this quick search spares most texts the slow one.
    if token.type == "text" and DOLLAR_BACKSLASH_OR_LESS_THAN.search(token.content):
        # The pattern matches prices only so that their dollar signs do not count as stray.
        return [match for match in PRICE_OR_FOREIGN_MARKUP.finditer(token.content) if not match["price"]]

    # markdown-it cuts a command such as `\emph` into the unknown escape `\e` and the text `mph`.
    if token.type == "text_special" and _is_unknown_escape(token):
        next_text = tokens[index + 1].content if index + 1 < len(tokens) else ""
        command = PRICE_OR_FOREIGN_MARKUP.match(token.content + next_text)
        if command:
            return [command]
    return []


def _is_unknown_escape(escape: Token) -> bool:
    r"""Return whether an escape shows as it was typed, as `\e` does. The known escape `\$` shows as `$`."""
    shown_text, typed_text = escape.content, escape.markup
    return shown_text == typed_text


def _warning_token(markup: str, warning: str) -> Token:
    """Return the invisible token that carries a warning about a piece of markup."""
    return Token("foreign", tag="", nesting=0, markup=markup, info=warning, hidden=True)


def _warning_for(match: re.Match[str]) -> str:
    """Return the warning for a match of `PRICE_OR_FOREIGN_MARKUP` that is no price."""
    if match["dollar"]:
        return STRAY_DOLLAR_WARNING
    if match["command"]:
        command = match["command"]
        spelling = _our_spelling(command, COMMAND_SPELLINGS)
        return f"\\{command} is LaTeX, which shows as typed; write {spelling}"
    element = match["element"] or match["attached_element"]
    spelling = _our_spelling(element, ELEMENT_SPELLINGS)
    return f"<{element}> is HTML, which shows as typed; write {spelling}"


def _our_spelling(name: str, spellings: dict[str, str]) -> str:
    """Return the Markdown to write in place of a LaTeX command or an HTML element: "emph" gives "*words*".

    The keys of `spellings` are regular expressions for names.
    """
    for name_pattern, spelling in spellings.items():
        if re.fullmatch(name_pattern, name):
            return spelling
    return DEFAULT_SPELLING

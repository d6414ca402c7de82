"""Finds LaTeX, HTML and stray dollar signs in prose, which show as they were typed and get a warning."""

import re
from itertools import pairwise

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from site_gen.problems import suggestion
from site_gen.read.prose.boxes import KINDS

LINK, FIGURE, CITATION = "[words](address)", "![Caption](figures/name.svg)", "[@Key] or [@Key, p. 2]"
ANSWER = "'> [!ANSWER] Title' for a folded box, and start its other lines with '>' too"
EQUATION, LIST = (
    r"$\eqref{label}$, @fig-label or @tbl-label, or [[key]] for an entry",
    "'- ' before each item",
)
# Our spellings, keyed by the names of the LaTeX commands and the HTML elements that do the same.
COMMANDS = {
    "emph|textit|textsl": "*words*",
    "textbf": "**words**",
    "texttt|verb": "`code`",
    r"[a-z]*cite[a-z]*": CITATION,
    "[gG]ls[a-z]*|acr[a-z]+": "[[key]] or [[key|words]]",
    "url|href": LINK,
    "(?:eq|c|C|auto)?ref": EQUATION,
    "footnote": "[^name], and '[^name]: words' in a paragraph of its own",
    "(?:sub)*section|paragraph": "'## Title' on a line of its own",
    "includegraphics": FIGURE,
    "item": LIST,
}
ELEMENTS = {
    "details": ANSWER,
    "i|em": "*words*",
    "b|strong": "**words**",
    "code|tt": "`code`",
    "a": LINK,
    "img": FIGURE,
    "br": "a backslash at the end of the line",
    "sub|sup": "$x_1$ or $x^2$",
    "[uo]l": LIST,
    "table": "a table with | between its cells",
    "h[1-6]": "'## Title' on a line of its own",
}
DOLLAR = r"this $ opens no formula; write $x$, with no space just inside the signs, or \$ for the sign itself"
OTHER_COMMAND = "Markdown, or put a formula between dollar signs"
# A dollar sign that touches a number is a price, unless the number goes on as a formula does.
PRICE = (
    r"\$ ?\d[\d.,]*+(?:[kKMB]|bn|m)?(?![\w^]| ?[\\=<>*]| ?\+ ?\w)"
    r"|(?<![\w^\\=.,])\d[\d.,]*+ ?\$(?!\w)|\b[A-Z]{2}\$"
)
BOX = re.compile(r"\[!(?P<kind>\w+)\](?![(\[])")
FOREIGN = re.compile(
    rf"{PRICE}|(?P<dollar>\$+)|\\(?P<command>[a-zA-Z]+(?=\*?[{{\[])|item\b)"
    rf"|(?<!\w)<(?P<element>{'|'.join(ELEMENTS)})(?: ?/?>| (?=\w+=|open))|<(?P<attached>br|su[bp]) ?/?>"
)


def mark_foreign(state: StateCore) -> None:
    """Add an invisible "foreign" token before each text that needs a warning, which is the token's `info`."""
    if re.search(r"[$\\<]", state.src):
        for token in state.tokens:
            _mark(token)
    if "[!" in state.src:
        # The text of a block quote's first paragraph stands two tokens after the quote's opening.
        for quote, inline in zip(state.tokens, state.tokens[2:], strict=False):
            if quote.type == "blockquote_open":
                _mark_unknown_box(inline)


def _mark_unknown_box(inline: Token) -> None:
    """Mark the start of a block quote if it names a kind of box that does not exist."""
    found = BOX.match(inline.content)
    if found and inline.children:
        kinds = [kind.upper() for kind in KINDS]
        fix = suggestion(found["kind"], kinds, f"use one of {', '.join(kinds)}")
        info = f"{found[0]} is no kind of box, so it shows as typed{fix}"
        inline.children.insert(0, Token("foreign", "", 0, markup=found[0], info=info, hidden=True))


def _mark(parent: Token) -> None:
    """Mark the texts among a token's children. A stray dollar sign explains all the TeX that follows it."""
    if not parent.children:
        return
    marked = []
    has_dollar = False
    for token, following in pairwise([*parent.children, Token("text", "", 0)]):
        if token.children:
            _mark(token)
        finds = list(FOREIGN.finditer(token.content)) if token.type == "text" else []
        if token.type == "text_special" and token.content == token.markup:
            # markdown-it makes one token of a backslash and the first letter of a command.
            finds += filter(None, [FOREIGN.match(token.content + following.content)])
        for found in finds:
            is_price = found.lastgroup is None  # Only the pattern for prices has no group.
            if not is_price and not has_dollar:
                marked.append(Token("foreign", "", 0, markup=found[0], info=_warning(found), hidden=True))
                has_dollar = found.lastgroup == "dollar"
        marked.append(token)
    parent.children = marked


def _warning(found: re.Match[str]) -> str:
    """Return the warning for a match of `FOREIGN` that is no price."""
    if found["dollar"]:
        return DOLLAR
    if found["command"]:
        name = found["command"]
        return f"\\{name} is LaTeX, which shows as typed; write {_our_spelling(name, COMMANDS)}"
    name = found["element"] or found["attached"]
    return f"<{name}> is HTML, which shows as typed; write {_our_spelling(name, ELEMENTS)}"


def _our_spelling(name: str, spellings: dict[str, str]) -> str:
    """Return what to write in place of a command or an element, given `COMMANDS` or `ELEMENTS`."""
    for pattern, spelling in spellings.items():
        if re.fullmatch(pattern, name):
            return spelling
    return OTHER_COMMAND

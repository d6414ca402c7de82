"""Prose without links or blocks: as plain text, or as one line with its math typeset."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from markdown_it.token import Token
from markupsafe import Markup, escape

from site_gen.read.citations.works import Work
from site_gen.read.model import Dictionary
from site_gen.read.prose.captions import Numbered, image_address, is_figure, is_table
from site_gen.read.prose.parsed import Prose
from site_gen.read.prose.syntax import VALUE
from site_gen.render.links import Links
from site_gen.render.prose.browser_math import adjust_for_browsers, wrap_inline_formulas
from site_gen.render.prose.evidence import Evidence, quotation_for
from site_gen.render.results.artifacts import Artifact
from site_gen.tex.plain_text import plain_math
from site_gen.tex.typesetter import Typesetter

# A line has no list of references, so its citations are removed, together with words such as "see".
CITATION_MARKER = "\ufdd1"  # This stands for a citation until then. Unicode reserves it for such inner use.
# With @ for the marker, this matches "@, @ and @".
CITATION_MARKERS = rf"{CITATION_MARKER}(?:[\s,;]*(?:and\s+)?{CITATION_MARKER})*"
# This matches "see also " and "see, e.g., ".
WORDS_BEFORE_CITATION = r"(?:(?:[Ss]ee|also|cf\.|e\.g\.|for example|for instance)[\s,:]+)*"
CITATION_WITH_ITS_WORDS = re.compile(
    rf"\(\s*{WORDS_BEFORE_CITATION}{CITATION_MARKERS}\s*\)"  # "(see @)"
    rf"|[,;]\s*{WORDS_BEFORE_CITATION}{CITATION_MARKERS}(?=\s*(?:[.,;:)]|$))"  # ", see @" before punctuation
    rf"|{CITATION_MARKERS}"
)
CITATION_WITH_ITS_SPACES = re.compile(
    rf"(?:,? ?{CITATION_MARKER})+ ?(?=[.,;:)])"  # ", @ " before punctuation
    rf"|(?: ?{CITATION_MARKER})+"  # " @" elsewhere
)
# This matches the tags `<a …>` and `</a>`, and ` display="block"` or ` id="…"` inside a tag.
LINK_TAG_OR_BLOCK_ATTRIBUTE = re.compile(r'</?a\b[^>]*>| (?:display="block"|id="[^"]*")(?=[^<]*>)')

# This matches the colour that `_colour_templates` gives a value. Its last byte is the value's index.
VALUE_COLOUR = re.compile(r'style="color:#0102(?P<index_in_hex>[0-9a-f]{2});"', re.I)

SLOT_ATTRIBUTES = Markup('data-demo="{}" data-swap="{}"')

Piece = str | Markup  # Plain text, or else a formula as MathML or the slot of a value.


class ProseText:
    """A converter of prose to plain text or one line of HTML, with names and quoted values filled in."""

    def __init__(
        self,
        dictionary: Dictionary,
        evidence: Evidence,
        links: Links,
        load_word_macros: Callable[[], Any],
        has_slots: bool = False,
    ) -> None:
        """Prepare a converter for one language of a dictionary.

        `load_word_macros` returns the Jinja macros of `words.txt`, which write words such as "Figure 1". With
        `has_slots`, each quoted value gets an element of its own, so that a page can swap in another run's
        value.
        """
        self.dictionary = dictionary
        self.evidence = evidence
        self.links = links
        self.load_word_macros = load_word_macros
        self.has_slots = has_slots

        # These three caches are filled on demand.
        self._name_pieces_by_key: dict[str, list[Piece]] = {}
        self._name_html_by_key: dict[str, Markup] = {}
        self._works_by_key: dict[str, Work] = {}

        # A translation needs a second converter, for the texts that it takes from the original dictionary.
        self._original_converter: ProseText | None = None
        if dictionary.original:
            self._original_converter = ProseText(
                dictionary.original, evidence, links, load_word_macros, has_slots
            )

        # In a translation, an element gets these attributes if its text is in the original's language.
        self.original_lang = Markup()
        # The test uses `links`, since the second converter has the original dictionary but the same links.
        if links.original:
            language_tag = links.original.settings.language.replace("_", "-")
            self.original_lang = Markup(' lang="{}" dir="auto"').format(language_tag)
        # A page says so if it shows untranslated prose. `data-name` marks a name, which needs no such note.
        self.untranslated_name_attributes = Markup(" data-name") + self.original_lang

    def name(self, key: str) -> list[Piece]:
        """Return the name of the entry with this key as text and MathML."""
        if key not in self._name_pieces_by_key:
            self._name_pieces_by_key[key] = self.pieces(self.dictionary.entry(key).name)
        return self._name_pieces_by_key[key]

    def name_as_line(self, key: str) -> Markup:
        """Return the name of the entry with this key as one line of HTML."""
        if key not in self._name_html_by_key:
            name = self.dictionary.entry(key).name
            html = as_line(self.pieces(name))
            self._name_html_by_key[key] = self.with_language_of_name(html, name)
        return self._name_html_by_key[key]

    def work(self, key: str) -> Work:
        """Return the cited work with this key, with its language set to that of the site's pages."""
        if key not in self._works_by_key:
            work = self.dictionary.works[key]
            self._works_by_key[key] = replace(work, language=self.links.settings.language)
        return self._works_by_key[key]

    def is_untranslated(self, prose: Prose) -> bool:
        """Return whether our dictionary is a translation that has taken `prose` from the original."""
        owning_dictionary = self.dictionary.dictionary_of(prose)
        return owning_dictionary is not self.dictionary

    def for_language_of(self, prose: Prose) -> "ProseText":
        """Return this converter, or that of the original dictionary for an untranslated text.

        The links in an untranslated text thus show their entries' names in the language of that text.
        """
        if self._original_converter and self.is_untranslated(prose):
            return self._original_converter
        return self

    def with_language(self, html: Markup, prose: Prose, tag: str = "span") -> Markup:
        """Return `html`, which renders `prose`, inside an element with `lang` if `prose` is untranslated."""
        if self.is_untranslated(prose):
            return self.with_original_lang(html, tag)
        return html

    def with_language_of_name(self, html: Markup, name: Prose) -> Markup:
        """Return the `html` of a name or topic. An untranslated one gets a span that names its language."""
        if not self.is_untranslated(name):
            return html
        language_attributes = self.untranslated_name_attributes
        return Markup("<span{attributes}>{html}</span>").format(attributes=language_attributes, html=html)

    def with_original_lang(self, html: Markup, tag: str = "span") -> Markup:
        """Return `html` in an element that names the original's language. Only a translation needs one."""
        is_translation = self._original_converter is not None
        if not is_translation:
            return html
        element = Markup("<{tag}{attributes}>{html}</{tag}>")
        return element.format(tag=tag, attributes=self.original_lang, html=html)

    def formulas(self, prose: Prose, with_value_colours: bool = False) -> dict[int, Markup]:
        """Return the MathML of each formula, keyed by the `id()` of its token.

        With `with_value_colours`, each quoted value gets a colour of its own, by which `with_value_slots`
        finds it in the MathML.
        """
        typesetter = self.dictionary.dictionary_of(prose).typesetter
        tokens = _formula_tokens_to_typeset(prose)
        if not tokens:
            return {}

        typesetter_inputs = []
        for token in tokens:
            if with_value_colours:
                tex = self._tex_with_coloured_values(token, typesetter)
            else:
                tex = self.evidence.fill_values_in_tex(token.content)
            is_display = token.meta["display"]
            typesetter_inputs.append((tex, is_display))
        all_mathml = typesetter.typeset(tuple(typesetter_inputs))
        return {id(token): Markup(mathml) for token, mathml in zip(tokens, all_mathml, strict=True)}

    def _tex_with_coloured_values(self, formula: Token, typesetter: Typesetter) -> str:
        r"""Return a formula's TeX with its quoted values filled in and coloured, to find them in the MathML.

        The colour's last number counts the values: the first becomes `{\color[RGB]{1,2,0}VALUE}`, and the
        second `{\color[RGB]{1,2,1}VALUE}`. A value that TeX cannot colour, such as a length, gets no colour.
        """
        template_by_offset = {}
        for value_index, value_match in enumerate(VALUE.finditer(formula.content)):
            offset = value_match.start()
            # Only typesetting tells whether the value needs the template for math or the one for text.
            for template in _colour_templates(value_index):
                trial_tex = self.evidence.fill_values_in_tex(formula.content, wrappers={offset: template})
                if _can_typeset(trial_tex, typesetter, is_display=formula.meta["display"]):
                    template_by_offset[offset] = template
                    break
        return self.evidence.fill_values_in_tex(formula.content, wrappers=template_by_offset)

    def plain(self, prose: Prose | None) -> str:
        """Return prose as one line of plain text, or "" for None."""
        if not prose:
            return ""
        return as_plain(self.pieces(prose))

    def line(self, prose: Prose) -> Markup:
        """Return prose as one line of HTML, with math but without links or citations."""
        html = as_line(self.pieces(prose))
        return self.with_language(html, prose)

    def pieces(self, prose: Prose) -> list[Piece]:
        """Return prose as a flat list of text and MathML."""
        converter = self.for_language_of(prose)
        formulas = self._formulas_with_slots(prose)
        return list(converter.flatten(prose.tokens, formulas))

    def _formulas_with_slots(self, prose: Prose) -> dict[int, Markup]:
        """Return each formula's MathML by the `id()` of its token, with slots for values if `has_slots`.

        A slot is an element around a quoted value, into which the browser can put another run's value.
        """
        if not self.has_slots:
            return self.formulas(prose)

        # Each value is typeset in a colour that marks it, and `with_value_slots` turns that mark into a slot.
        coloured_formulas = self.formulas(prose, with_value_colours=True)
        formulas = {}
        for token in _formula_tokens_to_typeset(prose):
            mathml = with_value_slots(coloured_formulas[id(token)], tex=token.content)
            formulas[id(token)] = Markup(mathml)
        return formulas

    def running_text(self, prose: Prose) -> Iterator[Piece]:
        """Return the pieces of prose without its headings, figures, captioned tables and boxes."""
        tokens = _tokens_of_running_text(prose)
        converter = self.for_language_of(prose)
        return converter.flatten(tokens, self._formulas_with_slots(prose))

    def shows_name(self, link: Token) -> bool:
        """Return whether a `[[link]]` shows its entry's name rather than the words that were typed."""
        has_own_words = link.meta["worded"]  # It has them in `[[key|words]]`.
        return not has_own_words and self.dictionary.names.is_bare_key(link.content)

    def flatten(self, tokens: Iterable[Token], formulas: dict[int, Markup]) -> Iterator[Piece]:
        """Yield the text and MathML in tokens, with `CITATION_MARKER` for each group of citations.

        `formulas` has the MathML of each formula, keyed by the `id()` of its token.
        """
        for token in tokens:
            if token.type == "math" and token.meta["display"]:
                yield from (" ", formulas[id(token)], " ")
            elif token.type == "math":
                yield formulas[id(token)]
            elif token.type == "term" and self.shows_name(token):
                key = self.dictionary.names[token.content]
                yield from self.name(key)
            elif token.type == "image" and is_table(token):
                yield self._table_text(token)
            elif token.type in ("inline", "term", "image", "claim"):
                yield from self.flatten(token.children or (), formulas)
            else:
                yield self._leaf_piece(token)

    def _leaf_piece(self, token: Token) -> Piece:
        """Return the text of a token that has no formula and no children to show."""
        if token.type == "value":
            return self._value_piece(token.markup)
        if token.type == "citations":
            return CITATION_MARKER
        if token.type == "mention":
            authors = self.authors_of_mention(token)
            return authors or token.markup
        if token.type == "cross_reference":
            return self.numbered_name(token.meta["numbered"])
        if token.type in ("caption_open", "paragraph_open"):
            # Markdown parses a figure as a paragraph of pictures. The label is like "Figure 1: " for such a
            # paragraph or for a numbered caption, and is "" for an ordinary paragraph.
            label = self.caption_start(token)
            return f" {label}"  # The space keeps this block apart from the one before.

        ends_line = token.block or token.type in ("softbreak", "hardbreak")
        if ends_line:
            return f"{token.content} "  # The space keeps the words of two lines or blocks apart.
        return token.content

    def _table_text(self, image: Token) -> str:
        """Return the words in the cells of the CSV file that an image token names, or "" until it exists."""
        csv_file = self.table_file(image)
        if not csv_file:
            return ""
        table = csv_file.entry_table
        row_texts = [" ".join(row) for row in (table.header, *table.rows)]
        return " ".join(row_texts)

    def table_file(self, image: Token) -> Artifact | None:
        """Return the CSV file that an image token names, or None if its demo has not finished."""
        return self.evidence.file_at(image_address(image))

    def authors_of_mention(self, mention: Token) -> str | None:
        """Return the words that `@Key` stands for in a sentence, or None if no work has that key.

        They are the names of the work's authors, or its title if it has none.
        """
        key = mention.content.lower()
        if key not in self.dictionary.works:
            return None
        work = self.work(key)
        if not work.family_names:
            return work.title
        return str(self.load_word_macros().authors(work.family_names))

    def numbered_name(self, numbered: Numbered) -> str:
        """Return the words for a numbered figure or table, such as "Figure 1"."""
        return str(self.load_word_macros().numbered(numbered.kind, numbered.number))

    def caption_start(self, opening: Token) -> str:
        """Return the words before the caption that a token opens, such as "Figure 1: ", or ""."""
        numbered = opening.meta.get("numbered")
        return f"{self.numbered_name(numbered)}: " if numbered else ""

    def _value_piece(self, markup: str) -> Piece:
        """Return the text of a `{{ demo.variable }}`, inside its slot if values have slots."""
        text = self.evidence.fill_values_in_text(markup)
        if not self.has_slots:
            return text
        return Markup('<span class="value" {slot}>{text}</span>').format(slot=slot_of(markup), text=text)


def _formula_tokens_to_typeset(prose: Prose) -> list[Token]:
    """Return the tokens of a text's formulas.

    An excerpt is typeset with all formulas of the text around it, so that its equations keep their numbers.
    """
    return [reference.token for reference in prose.enclosing_text.find("math")]


def _colour_templates(value_index: int) -> tuple[str, str]:
    r"""Return TeX that colours the value at its `%s`: one template for math, and one for inside `\text`.

    A colour is the only attribute that TeX can give a part of a formula. So we mark each value by a colour of
    its own, which `with_value_slots` finds in the MathML and removes.
    """
    # Red 1 and green 2 tell our colours from the author's, and the amount of blue is the value's index.
    rgb = f"1,2,{value_index}"
    template_in_math = r"{\color[RGB]{" + rgb + "}%s}"
    template_in_text = f"${template_in_math}$"
    return template_in_math, template_in_text


def _can_typeset(tex: str, typesetter: Typesetter, *, is_display: bool) -> bool:
    """Return whether a formula, taken alone, has no error."""
    return not typesetter.error_in(index=0, formula=(tex, is_display))  # The index only labels the error.


def _tokens_of_running_text(prose: Prose) -> list[Token]:
    """Return a text's tokens without the content of its headings, figures, captioned tables and boxes."""
    tokens = []
    depth_in_boxes_and_tables = 0
    previous_type = None
    for token in prose.tokens:
        if token.type.startswith(("box_", "captioned_")):
            depth_in_boxes_and_tables += token.nesting  # This is 1 for an opening and -1 for a closing.
        is_heading_text = previous_type == "heading_open"
        is_left_out = is_heading_text or depth_in_boxes_and_tables > 0 or is_figure(token)
        if not is_left_out:
            tokens.append(token)
        previous_type = token.type
    return tokens


def slot_of(markup: str) -> Markup:
    """Return the attributes that make an element the slot of a `{{ demo.variable }}` outside formulas."""
    [value_match] = VALUE.finditer(markup)
    return _slot_attributes(value_match, is_in_formula=False)


def _slot_attributes(value_match: re.Match[str], is_in_formula: bool) -> Markup:
    """Return the attributes by which the page's script replaces a quoted value with that of another run."""
    quotation = quotation_for(value_match, is_in_formula)
    return SLOT_ATTRIBUTES.format(value_match["demo"], quotation.slot)


def with_value_slots(mathml: str, tex: str, get_card_attributes: Callable[[str], str] | None = None) -> str:
    """Return a formula's MathML in which the browser can replace each quoted value by another run's.

    TeX can mark a part of a formula only by a colour, so each `{{ demo.variable }}` of `tex` was typeset in a
    colour that holds its index: `style="color:#010203;"` marks the value at index 3. This function replaces
    each such colour by the attributes of that value, to which `get_card_attributes` may add some.
    """
    value_matches = list(VALUE.finditer(tex))
    if not value_matches:
        return mathml

    parts = []
    cursor = 0
    for colour_match in VALUE_COLOUR.finditer(mathml):
        value_index = int(colour_match["index_in_hex"], base=16)
        if value_index >= len(value_matches):  # No value has this colour, so the author has used it herself.
            continue
        parts.append(mathml[cursor : colour_match.start()])
        parts.append(_attributes_of_value_in_formula(value_matches[value_index], get_card_attributes))
        cursor = colour_match.end()
    parts.append(mathml[cursor:])
    return "".join(parts)


def _attributes_of_value_in_formula(
    value_match: re.Match[str], get_card_attributes: Callable[[str], str] | None
) -> str:
    """Return the attributes of the MathML element that shows a `{{ demo.variable }}`.

    The slot attributes let the browser swap in another run's value. The card attributes point to the box
    that shows where the value was computed, if the page has one.
    """
    slot_attributes = _slot_attributes(value_match, is_in_formula=True)
    card_attributes = get_card_attributes(value_match.group()) if get_card_attributes else ""
    if card_attributes:
        return f'class="value" {card_attributes} {slot_attributes}'
    return f'class="value" {slot_attributes}'


def as_plain(pieces: Iterable[Piece]) -> str:
    """Join pieces into plain text, with formulas in Unicode and without citations."""
    texts = [plain_math(piece) if isinstance(piece, Markup) else piece for piece in pieces]
    return _remove_citations_and_extra_spaces("".join(texts))


def as_line(pieces: Iterable[Piece]) -> Markup:
    """Join pieces into one line of HTML, without citations."""
    parts = [_markup_for_line(piece) if isinstance(piece, Markup) else escape(piece) for piece in pieces]
    html = _remove_citations_and_extra_spaces("".join(parts))
    # A formula gets a span that keeps it on one line with the punctuation beside it. That punctuation is in
    # other pieces, so this step needs the joined HTML.
    return Markup(wrap_inline_formulas(html))


def _markup_for_line(markup: Markup) -> str:
    """Return a formula's MathML or a value's `<span>` without ids or links, so that it can stand on any page.

    A formula becomes inline, and its accents, brackets and spaces are adjusted to look in browsers as in TeX.
    """
    inline_markup = LINK_TAG_OR_BLOCK_ATTRIBUTE.sub("", str(markup))
    return adjust_for_browsers(inline_markup)


def _remove_citations_and_extra_spaces(text: str) -> str:
    """Return text on one line and without citations.

    With @ for `CITATION_MARKER`, "It converges (see @)." gives "It converges."
    """
    one_line = " ".join(text.split())
    if CITATION_MARKER not in one_line:
        return one_line
    with_bare_markers = CITATION_WITH_ITS_WORDS.sub(CITATION_MARKER, one_line)
    return CITATION_WITH_ITS_SPACES.sub("", with_bare_markers).strip()

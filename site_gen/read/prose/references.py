"""Checks that all that prose refers to exists, as far as that is known before a demo runs."""

from collections.abc import Callable, Iterator
from functools import partial
from posixpath import normpath
from urllib.parse import unquote

from markdown_it.token import Token

from site_gen import layout
from site_gen.items import item_path
from site_gen.problems import Problem, suggestion
from site_gen.read.model import Dictionary
from site_gen.read.prose.captions import is_table
from site_gen.read.prose.mistyped import mistakes_in_tex
from site_gen.read.prose.parsed import InlineReference, Prose
from site_gen.read.prose.syntax import VALUE
from site_gen.read.yaml.text import Text
from site_gen.tex.typesetter import TexError, Typesetter


def figure_path(image: InlineReference) -> str | None:
    """Return an image's path below figures/, ignoring any leading `../`, or None if it lies elsewhere."""
    address = unquote(str(image.token.attrs["src"]))
    before, found, path = normpath(address).partition("figures/")
    is_our_folder = set(before.split("/")) <= {"", "..", layout.ENTRIES}
    return path if found and is_our_folder else None


def dangling(dictionary: Dictionary, demo_names: set[str]) -> Iterator[Problem]:
    """Yield a problem for each broken link, citation, value or formula, and for claims without a demo.

    `demo_names` includes demos with problems of their own, which need no second report.
    """
    entries = dictionary.entries.values()
    listed: list[Text] = []
    for entry in entries:
        listed += entry.see_also
        if entry.claims and not entry.demos:
            message = f"a claim needs a demo; add {entry.key}.py to the demos, or list one under 'demos'"
            yield Problem(entry.claims[0].check.place, message)
    for path in dictionary.paths.values():
        listed += path.terms
    for target in listed:
        if reason := dictionary.names.error_in(target):
            yield Problem(target.place, reason)
    may_claim = {id(entry.abstract) for entry in entries} | {id(entry.description) for entry in entries}
    for prose in dictionary.texts():
        yield from _prose_problems(prose, id(prose) in may_claim, dictionary, demo_names)


def _prose_problems(
    prose: Prose, may_claim: bool, dictionary: Dictionary, demo_names: set[str]
) -> Iterator[Problem]:
    """Yield a problem for each broken reference or formula in one text."""
    for reference in prose.inline_references:
        if reference.token.type == "claim" and not may_claim:
            message = "[…]{check=…} works only in an entry's abstract or description"
            yield Problem(prose.place_of(reference), message)
        for error in _errors(reference, dictionary, demo_names):
            yield Problem(prose.place_of(reference), error)
    # No demo has run yet, so a 0 stands in for each value in a formula.
    yield from bad_tex(prose, dictionary.typesetter, partial(VALUE.sub, "0"))


def foreign_markup(dictionary: Dictionary) -> Iterator[Problem]:
    """Yield a warning for each piece of LaTeX or HTML, and each stray dollar sign, in a language's prose."""
    for prose in dictionary.texts("foreign"):
        yield from (Problem(prose.place_of(found), found.token.info) for found in prose.find("foreign"))


def mistyped_mentions(dictionary: Dictionary) -> Iterator[Problem]:
    """Yield a warning for each `@Key` that stays text, although the bibliography has a similar key."""
    for prose in dictionary.texts("mention"):
        for mention in prose.find("mention"):
            key = mention.token.content
            if key.lower() in dictionary.works:
                continue
            if fix := suggestion(key, (work.key for work in dictionary.works.values())):
                message = f"{layout.REFERENCES} has no '{key}', so @{key} shows as typed{fix}"
                yield Problem(prose.place_of(mention), message)


def _errors(reference: InlineReference, dictionary: Dictionary, demo_names: set[str]) -> Iterator[str]:
    """Yield an error message for each thing that is wrong with one inline reference."""
    token = reference.token
    if token.type == "term" and (message := dictionary.names.error_in(token.content)):
        yield message
    elif token.type in ("mistyped", "label") and token.info:
        yield token.info
    elif token.type == "cross_reference" and not token.meta["numbered"]:
        label = token.meta["label"]
        fix = suggestion(label, token.meta["known"], f"put {{#{label}}} after its picture or caption")
        yield f"no figure or table in this field has the label {label}{fix}"
    elif token.type == "image" and is_table(token) and not token.meta.get("has_own_paragraph"):
        yield "a CSV file becomes a table, so give it a paragraph of its own"
    elif token.type in ("citations", "mention"):
        yield from _citation_errors(token, dictionary)
    elif token.type in ("value", "math") and "{{" in token.markup:
        yield from _value_errors(token, demo_names)


def _citation_errors(token: Token, dictionary: Dictionary) -> Iterator[str]:
    """Yield an error message for each cited work that is missing. A mention of none is only text."""
    for citation in token.children or [token]:
        key = citation.content
        if reason := dictionary.works.unreadable.get(key.lower()):
            yield f"the record '{key}' in references.bib cannot be read; {reason}"
        elif citation.type == "citation" and key.lower() not in dictionary.works:
            fix = suggestion(key, (work.key for work in dictionary.works.values()), "add its record")
            yield f"{layout.REFERENCES} has no '{key}'{fix}"


def _value_errors(token: Token, demo_names: set[str]) -> Iterator[str]:
    yield from mistakes_in_tex(token.content)
    for value in VALUE.finditer(token.markup):
        name = value["demo"]
        if name not in demo_names:
            fix = "list it in an entry, or set 'demos_dir' in mkdocs.yml if the demos lie elsewhere"
            yield f"no demo is called '{name}'" + suggestion(name, demo_names, fix)
        elif not item_path(value["variable"]):
            yield (
                f"'{value['variable']}' is no variable, item or attribute, such as w, w[0] or fit.loss; "
                "compute it in the demo, and assign it to a variable there"
            )


def bad_tex(prose: Prose, typesetter: Typesetter, with_values: Callable[[str], str]) -> Iterator[Problem]:
    """Yield a problem for each formula that cannot be typeset. `with_values` fills in its `{{ values }}`."""
    inline_references = list(prose.find("math"))
    formulas = tuple(
        (with_values(reference.token.content), reference.token.meta["display"])
        for reference in inline_references
    )
    try:
        typesetter.typeset(formulas)
    except TexError as first:
        for error in typesetter.errors_in(formulas) or [first]:
            unknown = str(error).startswith("Unknown command")
            fix = f"; correct it, or define it in {layout.MACROS}" if unknown else ""
            yield Problem(prose.place_of(inline_references[error.index]), f"bad TeX: {error}{fix}")

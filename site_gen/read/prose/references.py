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
    """Return an image's path below entries/figures/, or None if it lies elsewhere.

    `figures/a.svg`, `../figures/a.svg` and `entries/figures/a.svg` all give "a.svg".
    """
    address = unquote(str(image.token.attrs["src"]))
    tidy_address = normpath(address)
    if "figures/" not in tidy_address:
        return None
    prefix, path = tidy_address.split("figures/", maxsplit=1)
    folders_in_prefix = [folder for folder in prefix.split("/") if folder]
    leads_to_entries = all(folder in ("..", layout.ENTRIES) for folder in folders_in_prefix)
    return path if leads_to_entries else None


def reference_problems(dictionary: Dictionary, demo_names: set[str]) -> Iterator[Problem]:
    """Yield a problem for each broken link, citation, value or formula, and for claims without a demo.

    `demo_names` has the demos that `{{ demo.variable }}` may name. It includes demos that have problems of
    their own, so that these are not also reported as missing.
    """
    yield from _claims_without_demo(dictionary)

    for target in _targets_in_lists(dictionary):
        message = dictionary.names.error_in(target)
        if message:
            yield Problem(target.place, message)

    # Texts are told apart by identity, since another field may hold the same words.
    abstract_ids = {id(entry.abstract) for entry in dictionary.entries.values()}
    description_ids = {id(entry.description) for entry in dictionary.entries.values()}
    for prose in dictionary.texts():
        allows_claims = id(prose) in abstract_ids or id(prose) in description_ids
        yield from _prose_problems(prose, allows_claims, dictionary, demo_names)


def _claims_without_demo(dictionary: Dictionary) -> Iterator[Problem]:
    """Yield a problem for each entry that makes claims, but has no demo to back them."""
    for entry in dictionary.entries.values():
        if entry.claims and not entry.demos:
            message = f"a claim needs a demo; add {entry.key}.py to the demos, or list one under 'demos'"
            yield Problem(entry.claims[0].check.place, message)


def _targets_in_lists(dictionary: Dictionary) -> Iterator[Text]:
    """Yield each key or name in an entry's `see_also` and in a learning path's `terms`."""
    for entry in dictionary.entries.values():
        yield from entry.see_also
    for path in dictionary.paths.values():
        yield from path.terms


def _prose_problems(
    prose: Prose, allows_claims: bool, dictionary: Dictionary, demo_names: set[str]
) -> Iterator[Problem]:
    """Yield a problem for each broken reference or formula in one text."""
    for reference in prose.inline_references:
        if reference.token.type == "claim" and not allows_claims:
            message = "[…]{check=…} works only in an entry's abstract or description"
            yield Problem(prose.place_of(reference), message)
        for message in _reference_errors(reference, dictionary, demo_names):
            yield Problem(prose.place_of(reference), message)

    # No demo has run yet, so a 0 stands in for each value in a formula.
    replace_values_by_zero = partial(VALUE.sub, "0")
    yield from tex_problems(prose, dictionary.typesetter, replace_values_by_zero)


def foreign_markup(dictionary: Dictionary) -> Iterator[Problem]:
    """Yield a warning for each piece of LaTeX or HTML, and each stray dollar sign, in a language's prose."""
    for prose in dictionary.texts(with_reference="foreign"):
        for reference in prose.find("foreign"):
            warning = reference.token.info
            yield Problem(prose.place_of(reference), warning)


def mistyped_mentions(dictionary: Dictionary) -> Iterator[Problem]:
    """Yield a warning for each `@Key` that stays text, although the bibliography has a similar key."""
    for prose in dictionary.texts(with_reference="mention"):
        for mention in prose.find("mention"):
            key = mention.token.content
            if key.lower() in dictionary.works:
                continue
            existing_keys = (work.key for work in dictionary.works.values())
            fix = suggestion(key, existing_keys)
            if fix:
                message = f"{layout.REFERENCES} has no '{key}', so @{key} shows as typed{fix}"
                yield Problem(prose.place_of(mention), message)


def _reference_errors(
    reference: InlineReference, dictionary: Dictionary, demo_names: set[str]
) -> Iterator[str]:
    """Yield an error message for each thing that is wrong with one inline reference."""
    token = reference.token
    if token.type == "term":
        message = dictionary.names.error_in(token.content)
        if message:
            yield message
    elif token.type in ("mistyped", "label"):
        error_from_parser = token.info
        if error_from_parser:
            yield error_from_parser
    elif token.type == "cross_reference":
        yield from _cross_reference_errors(token)
    elif token.type == "image" and is_table(token) and not token.meta.get("has_own_paragraph"):
        yield "a CSV file becomes a table, so give it a paragraph of its own"
    elif token.type in ("citations", "mention"):
        yield from _citation_errors(token, dictionary)
    elif token.type in ("value", "math"):
        may_quote_value = "{{" in token.markup  # A value is typed as `{{ demo.variable }}`.
        if may_quote_value:
            yield from _value_errors(token, demo_names)


def _cross_reference_errors(token: Token) -> Iterator[str]:
    """Yield an error message if a reference such as `@fig-loss` leads to no figure or table."""
    target = token.meta["numbered"]
    if target is None:
        label = token.meta["label"]
        label_as_typed = "{#" + label + "}"
        advice = f"put {label_as_typed} after its picture or caption"
        fix = suggestion(label, token.meta["all_labels"], otherwise=advice)
        yield f"no figure or table in this field has the label {label}{fix}"


def _citation_errors(token: Token, dictionary: Dictionary) -> Iterator[str]:
    """Yield an error message for each work in `[@a; @b]` or `@a` whose record is missing or unreadable.

    A bare `@a` may lack a record, since it is then ordinary text.
    """
    is_in_brackets = token.type == "citations"
    keys = [citation.content for citation in token.children or ()] if is_in_brackets else [token.content]
    for key in keys:
        parse_error = dictionary.works.unreadable.get(key.lower())
        if parse_error:
            yield f"the record '{key}' in references.bib cannot be read; {parse_error}"
        elif is_in_brackets and key.lower() not in dictionary.works:
            existing_keys = (work.key for work in dictionary.works.values())
            fix = suggestion(key, existing_keys, "add its record")
            yield f"{layout.REFERENCES} has no '{key}'{fix}"


def _value_errors(token: Token, demo_names: set[str]) -> Iterator[str]:
    """Yield an error message for each `{{ demo.variable }}` in a token that is mistyped or names no demo."""
    if token.type == "math":
        yield from mistakes_in_tex(tex=token.content)
    for value in VALUE.finditer(token.markup):
        demo, variable = value["demo"], value["variable"]
        if demo not in demo_names:
            advice = "list it in an entry, or set 'demos_dir' in mkdocs.yml if the demos lie elsewhere"
            fix = suggestion(demo, demo_names, advice)
            yield f"no demo is called '{demo}'{fix}"
        elif not item_path(variable):
            yield (
                f"'{variable}' is no variable, item or attribute, such as w, w[0] or fit.loss; "
                "compute it in the demo, and assign it to a variable there"
            )


def tex_problems(
    prose: Prose, typesetter: Typesetter, fill_in_values: Callable[[str], str]
) -> Iterator[Problem]:
    """Yield a problem for each formula that cannot be typeset.

    `fill_in_values` returns a formula's TeX with each `{{ demo.variable }}` replaced.
    """
    math_references = list(prose.find("math"))
    tokens = [reference.token for reference in math_references]
    formulas = tuple((fill_in_values(token.content), token.meta["display"]) for token in tokens)
    try:
        typesetter.typeset(formulas)
    except TexError as first_error:
        # `typeset` stops at the first error, so `errors_in` tries each formula alone to find them all.
        # It misses an error that only shows among several formulas, such as an unresolved `\eqref`.
        errors = typesetter.errors_in(formulas) or [first_error]
        for error in errors:
            message = f"bad TeX: {error}"
            if str(error).startswith("Unknown command"):
                message += f"; correct it, or define it in {layout.MACROS}"
            yield Problem(prose.place_of(math_references[error.index]), message)

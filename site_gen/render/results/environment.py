"""The settings of Jinja with which a build and a browser both render templates."""

import gettext
import io
from collections.abc import Callable, MutableMapping
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2.nodes import EvalContext
from markupsafe import Markup

from site_gen import addresses
from site_gen.items import value_anchor
from site_gen.render.results.printed import has_columns
from site_gen.render.results.slots import check_slot

TEMPLATES = Path(__file__).parent.parent / "templates"


class PageEnvironment(jinja2.Environment):
    """A Jinja environment with the translations, filters and globals that the templates of a run need."""

    def __init__(
        self, loader: jinja2.BaseLoader, catalog: gettext.NullTranslations, url: Callable[..., str]
    ) -> None:
        super().__init__(
            loader=loader,
            autoescape=jinja2.select_autoescape(["html", "xml"]),
            undefined=jinja2.StrictUndefined,
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            extensions=["jinja2.ext.i18n"],
        )
        self.install_gettext_translations(catalog, newstyle=True)  # type: ignore[attr-defined]
        self.globals.update(at=addresses, _=_translator(catalog))
        # Jinja would work out a plain filter of a constant once, and keep it for all languages.
        self.filters["url"] = jinja2.pass_context(lambda _, *arguments: url(*arguments))
        self.filters.update(has_columns=has_columns, check_slot=check_slot, value_anchor=value_anchor)

    def make_globals(self, extra: MutableMapping[str, Any] | None) -> dict[str, Any]:
        """Return a template's globals as a plain dict, which copies far faster than Jinja's `ChainMap`."""
        return {**self.globals, **(extra or {})}


def chained_catalogs(compiled: list[bytes]) -> gettext.NullTranslations:
    """Return one catalog of several .mo files, each with its own plural rule. Later ones override earlier."""
    chain = gettext.NullTranslations()
    for content in reversed(compiled):
        chain.add_fallback(gettext.GNUTranslations(io.BytesIO(content)))
    return chain


def _translator(catalog: gettext.NullTranslations) -> Callable[..., str]:
    """Return a faster `_` for templates. Jinja's own copies the whole context for each phrase."""

    def phrase(message: str, escapes: bool, /, **values: object) -> str:
        text = catalog.gettext(message)
        return (Markup(text) if escapes else text) % values

    fixed_phrase = cache(phrase)

    @jinja2.pass_eval_context
    def translate(state: EvalContext, message: str, /, **values: object) -> str:
        return (phrase if values else fixed_phrase)(message, state.autoescape, **values)

    return translate

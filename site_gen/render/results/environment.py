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
        self.globals["at"] = addresses  # A template writes `at.entry(key)` for the address of an entry.
        self.globals["_"] = _translator(catalog)

        # A URL depends on the language, but Jinja would compute `"index.html" | url` only once, when it
        # compiles a template. Asking for the context, which we do not need, prevents that.
        @jinja2.pass_context
        def url_filter(_context: object, *arguments: object) -> str:
            return url(*arguments)

        self.filters["url"] = url_filter
        self.filters.update(has_columns=has_columns, check_slot=check_slot, value_anchor=value_anchor)

    def make_globals(self, extra: MutableMapping[str, Any] | None) -> dict[str, Any]:
        """Return a template's globals as a plain dict, which copies far faster than Jinja's `ChainMap`."""
        template_globals = dict(self.globals)
        if extra:
            template_globals.update(extra)
        return template_globals


def chained_catalogs(mo_files: list[bytes]) -> gettext.NullTranslations:
    """Return one catalog of several .mo files, each with its own plural rule. Later ones override earlier."""
    catalog = gettext.NullTranslations()
    for content in reversed(mo_files):  # gettext asks the fallbacks in the order in which they were added.
        catalog.add_fallback(gettext.GNUTranslations(io.BytesIO(content)))
    return catalog


def _translator(catalog: gettext.NullTranslations) -> Callable[..., str]:
    """Return the function `_`, with which templates translate a message and fill in its values.

    It is faster than Jinja's own, which copies the whole context for each message.
    """

    # The `/` lets a message have a value that is itself named `message`.
    def format_message(message: str, autoescape: bool, /, **values: object) -> str:
        """Return a message's translation, with the values filled in."""
        translation = catalog.gettext(message)
        if autoescape:
            return Markup(translation) % values  # `Markup` escapes the values that it is filled with.
        return translation % values

    # A message without values always gives the same text, so it can be cached.
    format_message_cached = cache(format_message)

    @jinja2.pass_eval_context
    def translate(eval_context: EvalContext, message: str, /, **values: object) -> str:
        """Format a message, and escape its values if the calling template escapes its output."""
        if values:
            return format_message(message, eval_context.autoescape, **values)
        return format_message_cached(message, eval_context.autoescape)

    return translate

"""A language of the site, and the site's own words in it."""

import gettext
import io
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from site_gen import layout
from site_gen.problems import Place, Problems
from site_gen.read import files
from site_gen.render.model import Settings
from site_gen.render.results.environment import chained_catalogs

if TYPE_CHECKING:
    from datetime import datetime

    from babel import Locale

SHIPPED = Path(__file__).parent / "locales"
CATALOG_LIMIT_MB = 1


@dataclass(frozen=True)
class Language:
    """One language of the site, with its translations of the site's words and its date and number formats."""

    code: str
    folder: str  # The prefix of the language's addresses, which is empty for the original.
    root: Path

    @property
    def tag(self) -> str:
        """The code as HTML wants it."""
        return self.code.replace("_", "-")

    @property
    def name(self) -> str:
        """The language's name in the language itself, such as "Deutsch"."""
        if not self._locale:
            return self.code
        return self._locale.get_display_name() or self.code

    @property
    def direction(self) -> str:
        return self._locale.text_direction if self._locale else "ltr"

    def date(self, time: "datetime") -> str:
        from babel.dates import format_date

        return format_date(time.date(), "long", self._locale) if self._locale else time.date().isoformat()

    def number(self, number: int) -> str:
        """Return an integer with its digits grouped as the language groups them."""
        from babel.numbers import format_decimal

        return format_decimal(number, locale=self._locale) if number > 999 and self._locale else str(number)

    @cached_property
    def catalog(self) -> gettext.NullTranslations:
        """The translations of the site's words."""
        return chained_catalogs(self.compiled_catalogs)

    @property
    def compiled_catalogs(self) -> list[bytes]:
        """Each of `catalog_sources` as a .mo file."""
        return [_checked_catalog(self._locale, path, source) for path, source in self.catalog_sources]

    @cached_property
    def catalog_sources(self) -> tuple[tuple[str, str], ...]:
        """The path and text of each .po file. A dictionary's files override ours, and pt-BR overrides pt."""
        without_region, _, _ = self.tag.partition("-")
        names = dict.fromkeys([f"{without_region}.po", f"{self.code}.po"])
        sources = [(name, (SHIPPED / name).read_text("utf-8")) for name in names if (SHIPPED / name).exists()]
        for name in names:
            file = self.root / layout.LOCALES / name
            if file.exists():
                path = files.relative(self.root, file)
                text = files.read_text(self.root, file, CATALOG_LIMIT_MB)
                sources.append((path, text))
        return tuple(sources)

    @cached_property
    def _locale(self) -> "Locale | None":
        from babel import Locale, UnknownLocaleError

        for code in (self.tag, self.tag.partition("-")[0]):
            try:
                return Locale.parse(code, sep="-")
            except (UnknownLocaleError, ValueError):
                continue
        return None


def settings_for(language: Language, original: Settings) -> Settings:
    """Return the site's settings for a translation, whose hand-written pages are in docs/<language>/."""
    folder, translated = language.folder, language.catalog.gettext
    documents = (
        replace(
            document,
            source=document.source.removeprefix(folder),
            address=document.address.removeprefix(folder),
            url=document.url.removeprefix(folder),
        )
        for document in original.documents
        if document.address.startswith(folder)
    )
    return replace(
        original,
        name=translated(original.name),
        description=original.description and translated(original.description),
        language=language.tag,
        url=original.url and original.url + folder,
        documents=tuple(documents),
    )


@lru_cache(maxsize=64)
def _checked_catalog(locale: "Locale | None", path: str, source: str) -> bytes:
    """Return a .po file as a .mo file that gettext can read, or raise a problem."""
    try:
        compiled = _compiled(locale, path, source)
        gettext.GNUTranslations(io.BytesIO(compiled))
    except ValueError as error:
        example = '"Plural-Forms: nplurals=2; plural=(n != 1);\\n"'
        message = f"this catalog's header cannot be read ({error}); a plural rule looks like {example}"
        raise Problems.at(Place(path), message) from None
    return compiled


def _compiled(locale: "Locale | None", path: str, source: str) -> bytes:
    """Return the finished translations of one .po file as a .mo file."""
    from babel.messages import Catalog, mofile, pofile

    try:
        catalog = pofile.read_po(io.StringIO(source), locale=locale, abort_invalid=True)
    except pofile.PoFileError as error:
        raise Problems.at(Place(path, error.lineno + 1), f"this is no line of a catalog: {error}") from None
    finished = Catalog(locale=locale, creation_date=datetime.fromtimestamp(0, UTC))  # The default is now.
    finished.mime_headers = [("Plural-Forms", catalog.plural_forms)]
    # Babel gives the Romance languages a third form for millions, so a file with no rule may have only two.
    has_form_for_millions = catalog.num_plurals == 3 and "1000000" in catalog.plural_expr
    for message in catalog:
        if has_form_for_millions and message.pluralizable and message.string and not message.string[2]:
            singular, plural = message.string[0], message.string[1]
            message.string = (singular, plural, plural)
        if message.id and message.string and all(message.string) and not message.fuzzy:
            for mistake in message.check(catalog):
                raise Problems.at(Place(path, message.lineno or 1), f"bad translation: {mistake}")
            finished[message.id] = message
    compiled = io.BytesIO()
    mofile.write_mo(compiled, finished)
    return compiled.getvalue()

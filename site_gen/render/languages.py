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
from site_gen.render.model import DocsFile, Settings
from site_gen.render.results.environment import chained_catalogs

if TYPE_CHECKING:
    from babel import Locale
    from babel.messages import Catalog, Message

OUR_CATALOGS = Path(__file__).parent / "locales"
CATALOG_LIMIT_MB = 1
SMALLEST_GROUPED_NUMBER = 1000


@dataclass(frozen=True)
class Language:
    """One language of the site, with its translations of the site's words and its date and number formats."""

    code: str
    folder: str  # The prefix of the language's addresses, which is empty for the original.
    root: Path

    @property
    def tag(self) -> str:
        """The language's code as HTML spells it: `pt-BR` for `pt_BR`."""
        return self.code.replace("_", "-")

    @property
    def _tag_without_region(self) -> str:
        """The first part of the tag: `pt` for `pt-BR`."""
        language, _, _region = self.tag.partition("-")
        return language

    @property
    def name(self) -> str:
        """The language's name in the language itself, such as "Deutsch"."""
        if not self._locale:
            return self.code
        return self._locale.get_display_name() or self.code

    @property
    def direction(self) -> str:
        """The direction of writing, which is "ltr" or "rtl"."""
        return self._locale.text_direction if self._locale else "ltr"

    def date(self, time: datetime) -> str:
        """Return a date as the language writes it, such as "2. Januar 2027", or else as 2027-01-02."""
        from babel.dates import format_date

        if not self._locale:
            return time.date().isoformat()
        return format_date(time.date(), format="long", locale=self._locale)

    def number(self, number: int) -> str:
        """Return an integer with its digits grouped as the language groups them."""
        from babel.numbers import format_decimal

        if number < SMALLEST_GROUPED_NUMBER or not self._locale:
            return str(number)
        return format_decimal(number, locale=self._locale)

    @cached_property
    def catalog(self) -> gettext.NullTranslations:
        """The translations of the site's words."""
        return chained_catalogs(self.compiled_catalogs)

    @property
    def compiled_catalogs(self) -> list[bytes]:
        """Each of `catalog_sources` as a .mo file."""
        return [
            _compile_and_check_catalog(self._locale, path, source) for path, source in self.catalog_sources
        ]

    @cached_property
    def catalog_sources(self) -> tuple[tuple[str, str], ...]:
        """The path and text of each .po file, with the ones that override others last.

        A dictionary's files override ours, and pt-BR overrides pt.
        """
        file_names = [f"{self._tag_without_region}.po"]
        if self.code != self._tag_without_region:
            file_names.append(f"{self.code}.po")

        sources = []
        for name in file_names:
            our_file = OUR_CATALOGS / name
            if our_file.exists():
                sources.append((name, our_file.read_text("utf-8")))
        for name in file_names:
            dictionary_file = self.root / layout.LOCALES / name
            if dictionary_file.exists():
                path = files.path_from_root(self.root, dictionary_file)
                text = files.read_text(self.root, dictionary_file, CATALOG_LIMIT_MB)
                sources.append((path, text))
        return tuple(sources)

    @cached_property
    def _locale(self) -> "Locale | None":
        """Babel's data for the language, with its region if Babel knows that, or None for an unknown one."""
        from babel import Locale, UnknownLocaleError

        for tag in (self.tag, self._tag_without_region):
            try:
                return Locale.parse(tag, sep="-")
            except (UnknownLocaleError, ValueError):
                continue
        return None


def settings_for(language: Language, original: Settings) -> Settings:
    """Return the site's settings for a translation, whose hand-written pages are in docs/<language>/."""
    documents = [
        _without_folder(document, language.folder)
        for document in original.documents
        if document.address.startswith(language.folder)
    ]
    translate = language.catalog.gettext
    description = original.description
    if description:
        description = translate(description)
    url = original.url
    if url:
        url += language.folder
    return replace(
        original,
        name=translate(original.name),
        description=description,
        language=language.tag,
        url=url,
        documents=tuple(documents),
    )


def _without_folder(document: DocsFile, language_folder: str) -> DocsFile:
    """Return a file of docs/ with paths that start inside its language's folder, such as `de/`."""
    return replace(
        document,
        source=document.source.removeprefix(language_folder),
        address=document.address.removeprefix(language_folder),
        url=document.url.removeprefix(language_folder),
    )


@lru_cache(maxsize=64)
def _compile_and_check_catalog(locale: "Locale | None", path: str, source: str) -> bytes:
    """Return a .po file as a .mo file that gettext can read, or raise a problem."""
    try:
        mo_content = _compile_catalog(locale, path, source)
        gettext.GNUTranslations(io.BytesIO(mo_content))  # This raises ValueError for a bad plural rule.
    except ValueError as error:
        example = '"Plural-Forms: nplurals=2; plural=(n != 1);\\n"'
        message = f"this catalog's header cannot be read ({error}); a plural rule looks like {example}"
        raise Problems.at(Place(path), message) from None
    return mo_content


def _compile_catalog(locale: "Locale | None", path: str, source: str) -> bytes:
    """Return the finished translations of a .po file as a .mo file. `path` is for error messages."""
    from babel.messages import mofile, pofile

    try:
        catalog = pofile.read_po(io.StringIO(source), locale=locale, abort_invalid=True)
    except pofile.PoFileError as error:
        place = Place(path, error.lineno + 1)  # Babel counts this line from 0.
        raise Problems.at(place, f"this is no line of a catalog: {error}") from None
    _add_plurals_for_millions(catalog)
    finished_catalog = _finished_translations(catalog, locale, path)

    mo_file = io.BytesIO()
    mofile.write_mo(mo_file, finished_catalog)
    return mo_file.getvalue()


def _finished_translations(catalog: "Catalog", locale: "Locale | None", path: str) -> "Catalog":
    """Return a new catalog with only the finished messages, or raise a problem if one has a mistake."""
    from babel.messages import Catalog

    fixed_date = datetime.fromtimestamp(0, UTC)  # Babel would store the time, which differs in each build.
    finished_catalog = Catalog(locale=locale, creation_date=fixed_date)
    finished_catalog.mime_headers = [("Plural-Forms", catalog.plural_forms)]
    for message in catalog:
        if not _is_finished(message):
            continue
        mistakes = message.check(catalog)
        if mistakes:
            raise Problems.at(Place(path, message.lineno or 1), f"bad translation: {mistakes[0]}")
        finished_catalog[message.id] = message
    return finished_catalog


def _add_plurals_for_millions(catalog: "Catalog") -> None:
    """Copy the ordinary plural into the form for millions, in each message that leaves that form empty.

    Babel expects this third form in the Romance languages, but a .po file may give only the usual two.
    """
    has_three_forms = catalog.num_plurals == 3
    has_form_for_millions = has_three_forms and "1000000" in catalog.plural_expr
    if not has_form_for_millions:
        return
    for message in catalog:
        translated_forms = message.string
        if message.pluralizable and translated_forms:
            singular = translated_forms[0]
            plural = translated_forms[1]
            plural_for_millions = translated_forms[2]  # Babel has filled in "" if the file lacks this form.
            if not plural_for_millions:
                message.string = (singular, plural, plural)


def _is_finished(message: "Message") -> bool:
    """Return whether a message is translated in all its forms, and is not marked as fuzzy."""
    is_header = not message.id
    translation = message.string
    if is_header or not translation or message.fuzzy:
        return False
    # A message with plurals has one string for each form, and any other has a single string.
    translated_forms = [translation] if isinstance(translation, str) else translation
    return all(translated_forms)

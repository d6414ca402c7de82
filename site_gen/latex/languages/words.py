"""What the importer has to know of a glossary's language: a few words, its quotation marks and shorthands."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product

from site_gen.latex.languages import shorthands


@dataclass(frozen=True)
class GlossaryLanguage:
    """The words, quotation marks and shorthands of one language."""

    names: str  # The language's names in babel and polyglossia, separated by spaces.
    figure: str
    table: str
    conjunction: str
    see_also: tuple[str, ...]
    quotes: tuple[str, str] = ("“{}”", "‘{}’")  # The outer pair comes first.
    shorthands: Mapping[str, str] = field(default_factory=dict)
    acronyms: str = "Acronyms"  # The title that `glossaries` gives the list of acronyms.


ENGLISH = GlossaryLanguage(
    "english american british USenglish UKenglish", "Fig.", "Table", "and", ("see also",)
)
FRENCH = GlossaryLanguage(
    "french francais frenchb acadian",
    "Fig.",
    "Tableau",
    "et",
    ("voir aussi", "voir également", "cf. aussi", "cf. également"),
    ("«\xa0{}\xa0»", "“{}”"),
    acronyms="Acronymes",
)


def _phrases(first_words: tuple[str, ...], second_words: tuple[str, ...]) -> tuple[str, ...]:
    """Return each of the first words followed by each of the second."""
    return tuple(f"{first} {second}" for first, second in product(first_words, second_words))


GREEK = GlossaryLanguage(
    "greek polutonikogreek",
    "Σχήμα",
    "Πίνακας",
    "και",
    _phrases(("βλέπε", "βλέπετε", "βλ.", "δείτε", "δες"), ("επίσης", "και", "ακόμη", "ακόμα")),
    ("«{}»", "“{}”"),
)
LANGUAGES = (
    ENGLISH,
    FRENCH,
    GREEK,
    GlossaryLanguage(
        "dutch", "Figuur", "Tabel", "en", ("zie ook",), ("„{}”", "‚{}’"), shorthands.DUTCH, "Acroniemen"
    ),
    GlossaryLanguage(
        "finnish",
        "Kuva",
        "Taulukko",
        "ja",
        ("katso myös", "ks. myös", "katso lisäksi"),
        ("”{}”", "’{}’"),
        shorthands.FINNISH,
        "Lyhenteet",
    ),
    GlossaryLanguage(
        "german ngerman germanb ngermanb austrian naustrian swissgerman nswissgerman",
        "Abb.",
        "Tabelle",
        "und",
        ("siehe auch", "vgl. auch", "vergleiche auch", "s. auch", "s. a."),
        ("„{}“", "‚{}‘"),
        shorthands.GERMAN,
        "Akronyme",
    ),
    GlossaryLanguage(
        "italian",
        "Fig.",
        "Tabella",
        "e",
        ("vedi anche", "si veda anche", "si vedano anche", "vedere anche", "vedasi anche", "cfr. anche"),
        shorthands=shorthands.ITALIAN,
        acronyms="Acronimi",
    ),
    GlossaryLanguage(
        "portuguese portuges brazilian brazil",
        "Fig.",
        "Tabela",
        "e",
        ("ver também", "veja também"),
        shorthands=shorthands.PORTUGUESE,
        acronyms="Siglas",
    ),
    GlossaryLanguage("russian", "Рис.", "Таблица", "и", ("см. также",), ("«{}»", "„{}“"), shorthands.RUSSIAN),
    GlossaryLanguage(
        "spanish",
        "Fig.",
        "Tabla",
        "y",
        _phrases(
            ("véase", "vease", "véanse", "ver", "vea", "véa", "consulte", "consulta"), ("también", "tambien")
        ),
        ("«{}»", "“{}”"),
        shorthands.SPANISH,
        "Siglas",
    ),
    GlossaryLanguage(
        "swedish", "Figur", "Tabell", "och", ("se även", "se också"), ("”{}”", "’{}’"), shorthands.SWEDISH
    ),
)
# This matches a heading that opens a list of symbols in any of the languages, such as "List of Symbols".
SYMBOLS_HEADING = re.compile(
    r"(?:(?:lists?|table|tabl[ae]|list[ae]|[ií]ndex|[ií]ndice|elenco|lijst|glossary|κατάλογος|πίνακας|список)"
    r" (?:\w+ )?)?(?:\w+ (?:and|und|y|et|e|ja|και|&) |mathemati\w+ )?"
    r"(?:s[iíy]mbol(?:s|es?|os|i|en|er|it|verzeichnis|iluettelo|lista)|nota(?:tion|tie|ci[oó]n|zion|ç)\w*"
    r"|nomen[ck]lat\w+|merkinnät|formelzeichen|beteckningar|σ[υύ]μβ[οό]λ\w+|обозначени\w+)"
    r"(?: (?:and|und|y|et|e|ja|και|&) .*| used)?",
    re.I,
)
# This matches what a heading has besides its words, such as `\label{sec:a}`, `\textbf` or a brace. It leaves
# the letter of the dotless `\i`, and the sign of `\&`.
HEADING_MARKUP = re.compile(r"\\label\{.*?\}|\\(?:[a-zA-Z]{2,}|[^&i])|[\\{}]")
LANGUAGE_BY_NAME: dict[str, GlossaryLanguage] = {}
for _language in LANGUAGES:
    LANGUAGE_BY_NAME |= dict.fromkeys(_language.names.split(), _language)


def is_symbol_list_heading(title: str) -> bool:
    """Return whether a heading's LaTeX is the title of a list of symbols."""
    without_markup = HEADING_MARKUP.sub("", title.replace("~", " "))
    plain_title = " ".join(without_markup.split())
    return bool(SYMBOLS_HEADING.fullmatch(plain_title))

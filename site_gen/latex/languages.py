"""What the importer has to know of a glossary's language: a few words, its quotation marks and shorthands."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from site_gen.latex import shorthands


@dataclass(frozen=True)
class Language:
    names: str  # in babel and polyglossia
    figure: str
    table: str
    conjunction: str
    see_also: tuple[str, ...]
    quotes: tuple[str, str] = ("“{}”", "‘{}’")  # outer and inner
    shorthands: Mapping[str, str] = field(default_factory=dict)


ENGLISH = Language("english american british USenglish UKenglish", "Fig.", "Table", "and", ("see also",))
FRENCH = Language(
    "french francais frenchb acadian",
    "Fig.",
    "Tableau",
    "et",
    ("voir aussi", "voir également", "cf. aussi", "cf. également"),
    ("«\xa0{}\xa0»", "“{}”"),
)
GREEK = Language(
    "greek polutonikogreek",
    "Σχήμα",
    "Πίνακας",
    "και",
    tuple(
        f"{see} {also}"
        for see in ("βλέπε", "βλέπετε", "βλ.", "δείτε", "δες")
        for also in ("επίσης", "και", "ακόμη", "ακόμα")
    ),
    ("«{}»", "“{}”"),
)
LANGUAGES = (
    ENGLISH,
    FRENCH,
    GREEK,
    Language("dutch", "Figuur", "Tabel", "en", ("zie ook",), ("„{}”", "‚{}’"), shorthands.DUTCH),
    Language(
        "finnish",
        "Kuva",
        "Taulukko",
        "ja",
        ("katso myös", "ks. myös", "katso lisäksi"),
        ("”{}”", "’{}’"),
        shorthands.FINNISH,
    ),
    Language(
        "german ngerman germanb ngermanb austrian naustrian swissgerman nswissgerman",
        "Abb.",
        "Tabelle",
        "und",
        ("siehe auch", "vgl. auch", "vergleiche auch", "s. auch", "s. a."),
        ("„{}“", "‚{}‘"),
        shorthands.GERMAN,
    ),
    Language(
        "italian",
        "Fig.",
        "Tabella",
        "e",
        ("vedi anche", "si veda anche", "si vedano anche", "vedere anche", "vedasi anche", "cfr. anche"),
        shorthands=shorthands.ITALIAN,
    ),
    Language(
        "portuguese portuges brazilian brazil",
        "Fig.",
        "Tabela",
        "e",
        ("ver também", "veja também"),
        shorthands=shorthands.COMMON,
    ),
    Language("russian", "Рис.", "Таблица", "и", ("см. также",), ("«{}»", "„{}“"), shorthands.RUSSIAN),
    Language(
        "spanish",
        "Fig.",
        "Tabla",
        "y",
        tuple(f"{see} también" for see in ("véase", "véanse", "ver", "vea", "consulte", "consulta")),
        ("«{}»", "“{}”"),
        shorthands.SPANISH,
    ),
    Language(
        "swedish", "Figur", "Tabell", "och", ("se även", "se också"), ("”{}”", "’{}’"), shorthands.SWEDISH
    ),
)
BY_NAME = {name: language for language in LANGUAGES for name in language.names.split()}

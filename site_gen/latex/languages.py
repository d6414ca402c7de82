"""The few words of a glossary's language that the importer has to know."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    names: tuple[str, ...]  # in babel and polyglossia
    figure: str
    table: str
    conjunction: str
    see_also: tuple[str, ...]


ENGLISH = Language(("english", "american", "british"), "Fig.", "Table", "and", ("see also",))
LANGUAGES = (
    ENGLISH,
    Language(("dutch",), "Figuur", "Tabel", "en", ("zie ook",)),
    Language(("finnish",), "Kuva", "Taulukko", "ja", ("katso myös", "ks. myös")),
    Language(("french", "francais"), "Fig.", "Tableau", "et", ("voir aussi", "voir également")),
    Language(("german", "ngerman"), "Abb.", "Tabelle", "und", ("siehe auch", "vgl. auch")),
    Language(
        ("greek",),
        "Σχήμα",
        "Πίνακας",
        "και",
        ("βλέπε επίσης", "βλ. επίσης", "δείτε επίσης", "δες επίσης"),
    ),
    Language(("italian",), "Fig.", "Tabella", "e", ("vedi anche", "si veda anche", "si vedano anche")),
    Language(("portuguese", "brazilian"), "Fig.", "Tabela", "e", ("ver também", "veja também")),
    Language(("russian",), "Рис.", "Таблица", "и", ("см. также",)),
    Language(
        ("spanish",),
        "Fig.",
        "Tabla",
        "y",
        ("véase también", "véanse también", "ver también", "vea también", "consulte también"),
    ),
    Language(("swedish",), "Figur", "Tabell", "och", ("se även", "se också")),
)
BY_NAME = {name: language for language in LANGUAGES for name in language.names}

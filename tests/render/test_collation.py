"""Alphabetical order, and the letters of the index."""

import random

import pytest

from site_gen.render.pages.collation import alphabet


@pytest.mark.parametrize(
    ("language", "names"),
    [
        (
            "en",
            "0/1 loss|2-norm|10-fold|k-2|k-10|k-means|Łojasiewicz|loss|(mean)|Øre|outlier|zero|σ-field|木",
        ),
        ("en", "C|C#|C++|data|data set|database|resume|Resume|résumé"),
        ("de", "Ähnlichkeit|Azimut|Masse|Maße|Matrix"),
        ("es", "nube|ñandú|Ñu|oso"),
        ("es-MX", "anual|año|apio"),
        ("fi", "vektori|zeta|Åbo|ääni|öljy"),
        ("cs", "cena|čas|hrana|chyba|index"),
        ("tr", "çizge|ılık|iç|ölçü"),
        ("da", "zone|ære|Aarhus"),
        ("el", "άλγεβρα|Βάρος|ώρα|Adam"),
        ("ko", "가중치|나무|학습"),
    ],
)
def test_the_order_is_a_readers(language, names):
    keys = list(map(alphabet(language).key, names.split("|")))
    assert keys == sorted(keys)


@pytest.mark.parametrize(
    ("language", "headings"),
    [
        (
            "en",
            {"Øre": "O", "Łoś": "L", "ñu": "N", "σ": "Σ", "ℓ₁": "L", "(x)": "X", "0/1": "0–9", "∇": "0–9"},
        ),
        ("es", {"ñu": "Ñ", "n\u0303u": "Ñ", "árbol": "A"}),
        ("sv", {"år": "Å", "Ägg": "Ä", "øre": "Ö", "über": "Y"}),
        ("el", {"ώρα": "Ω", "Ήχος": "Η"}),
        ("cs", {"chyba": "CH", "cena": "C", "čas": "Č"}),
        ("zh", {"丁": "D", "Adam": "A"}),
        ("zh-TW", {"一": "1劃", "人": "2劃"}),
        ("ja", {"ガウス": "か", "木": "…"}),
    ],
)
def test_a_name_stands_under_its_letter(language, headings):
    assert {name: alphabet(language).heading(name) for name in headings} == headings


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "letters"),
    [
        *((language, "áéèçñåäöøłßσά") for language in ("en", "de", "fr", "it", "es", "el")),
        *((language, "åäöæøüyÅÄÖé") for language in ("fi", "sv")),
        ("pl", "ąćęłńóśźżŁ"),
        ("ro", "ăâîșțis"),
        ("sl", "čćđšžsd"),
        ("ru", "аеёийяЯ"),
    ],
)
def test_the_order_is_that_of_the_browsers_own_collator(browser, language, letters):
    rng = random.Random(language)
    letters += "acelnozANZ"
    rest = [*letters, " ", "-", "2", "10", "9"]
    names = list({rng.choice(letters) + "".join(rng.choices(rest, k=rng.randrange(4))) for _ in range(1500)})
    ours = sorted(sorted(names), key=alphabet(language).key)
    with browser.new_page() as page:
        sort = "([names, language]) => names.sort(new Intl.Collator(language, {numeric: true}).compare)"
        assert page.evaluate(sort, [ours, language]) == ours

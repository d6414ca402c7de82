"""Translations beside the original."""

import json
import posixpath
import re
from urllib.parse import unquote, urlsplit

import jinja2
import pytest
from babel.messages.pofile import read_po
from jinja2.ext import extract_from_ast
from support import REPOSITORY, SITE_URL, Book, text_of

from site_gen.problems import Problems
from site_gen.render.languages import Language

PLACEHOLDER = re.compile(r"%\(\w+\)s|%|\{\w+\}")


def write_two(book):
    book.demo("mean", "x = 3\nopen('x.csv', 'w').write('3')\nprint('[ok] it is three')")
    claims = [{"text": "It is 3.", "check": "is three"}]
    book.entry(
        "mean",
        "Here {{ mean.x }}, $\\w$.",
        abstract="English.",
        topic="Basics",
        see_also="median",
        claims=claims,
    )
    book.entry("median", "Not $\\w$.", topic="Basics")
    book.entry("mode", "Often $\\w$.", topic="Basics")
    book.put("entries/macros.tex", r"\newcommand{\w}{w}")
    book.put("entries/paths/tour.yaml", "title: Tour\nterms: [mean, median]")
    book.put("docs/guide.md", "# Guide")
    book.put("translations/es/macros.tex", r"\newcommand{\w}{v}")
    book.put("translations/es/paths/tour.yaml", "title: Recorrido")
    book.put(
        "translations/es/mean.yaml",
        """
        name: media
        topic: Fundamentos
        description: Aquí {{ mean.x }} y $\\w$, no la [[median|mediana]] ni [[moda]];
          [guía](../guide.html), [x](mean-files/x.csv).
        claims:
          - text: Vale 3.
            check: is three
        """,
    )
    book.put("translations/es/mode.yaml", "name: moda")
    book.put("translations/es/ñu.yaml", "name: ñu\ndescription: Solo aquí.")
    return book


@pytest.fixture(scope="module")
def two(tmp_path_factory):
    book = write_two(Book(tmp_path_factory.mktemp("two")))
    book.put("translations/ar/mean.yaml", "name: متوسط")
    book.put("locales/es.po", 'msgid "Related entries"\nmsgstr "Afines"\n\nmsgid "Tests"\nmsgstr "Pruebas"')
    book.commit()
    assert "1 ran" in book.cli("build")
    return book


def test_a_translation_has_its_own_words_and_the_originals_numbers(two):
    page = two.page("es/terms/mean.html")
    assert (page.html["lang"], page.title.string) == ("es", "media - Pruebas")
    assert text_of(page.select_one(".entry-description")).startswith("Aquí 3 y v,")
    assert "Vale 3." in text_of(page.select_one(".claim")) and "English." not in text_of(page.article)
    assert "Afines" in text_of(page.article) and "1 de enero de 2026" in text_of(page.time)
    assert text_of(two.page("terms/mean.html").select_one(".entry-description")) == "Here 3, w."
    listed = json.loads((two.site / "es/terms.json").read_text())["terms"]
    assert [term["key"] for term in listed] == ["mean", "mode", "ñu"]
    assert (listed[0]["url"], listed[0]["demo"]) == (
        f"{SITE_URL}es/terms/mean.html",
        f"{SITE_URL}terms/mean.py",
    )


def test_what_is_left_out_comes_from_the_original_with_its_macros(two):
    page = two.page("es/terms/mode.html")
    assert text_of(page.select_one(".entry-description")) == "Often w."
    assert text_of(page.select_one(".eyebrow")) == "Fundamentos"
    assert [text_of(a) for a in two.page("es/paths/tour.html").select(".route a")] == ["media", "median term"]


def test_every_link_leads_somewhere_and_an_untranslated_one_is_marked(two):
    for file in (two.site / "es").rglob("*.html"):
        address = str(file.relative_to(two.site))
        for tag in two.page(address).select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag["src"])
            if link.path and not link.scheme:
                assert (two.site / posixpath.dirname(address) / unquote(link.path)).is_file(), (address, tag)
    links = two.page("es/terms/mean.html").select(".entry-description a.term")
    assert [(a["href"], a.has_attr("title")) for a in links] == [
        ("../terms/median.html", True),
        ("../terms/mode.html", False),
    ]


def test_the_switcher_leads_to_the_same_entry_or_home(two):
    def ways(address):
        page = two.page(address)
        alternates = [link["hreflang"] for link in page.select("link[hreflang]")]
        return [a["href"] for a in page.select(".site-languages a")], alternates

    assert ways("terms/mode.html") == (
        ["../terms/mode.html", "../ar/terms/mode.html", "../es/terms/mode.html"],
        ["en", "es"],
    )
    assert ways("guide.html")[0] == ["guide.html", "ar/index.html", "es/index.html"]
    arabic = two.page("ar/terms/mean.html")
    assert arabic.html["dir"] == arabic.body["dir"] == "rtl"


def test_a_fault_in_a_translation_has_its_file_and_line(book):
    write_two(book).put(
        "translations/es/median.yaml", "name: a\ndescription: |\n  [[nada]]\n  $\\nope$\ndemos: a.py"
    )
    assert "translations/es/median.yaml:5: unknown field 'demos'" in book.cli("check", status=1)
    book.put("translations/es/median.yaml", "name: a\ndescription: |\n  [[nada]]\n  $\\nope$")
    said = book.cli("check", status=1)
    assert "es/median.yaml:3: no entry" in said and "es/median.yaml:4: bad TeX" in said
    book.put("translations/es/median.yaml", "name: a")
    book.put("translations/es/mean.yaml", "claims:\n  - text: Vale 3.\n    check: es tres")
    assert "translations/es/mean.yaml:3: no check" in book.cli("build", status=1)
    book.put("locales/es.po", 'msgid "Demos"\nDemos')
    assert "locales/es.po:2: " in book.cli("check", status=1)


def test_a_fault_in_the_original_is_not_blamed_on_a_translation_that_links_to_it(book):
    book.entry("a", "Words.")
    book.put("entries/b.yaml", "name:\ndescription: Words.")
    book.put("translations/es/a.yaml", "name: uno\ndescription: Mira [[b]].")
    assert [problem.partition(":")[0] for problem in book.problems()] == ["entries/b.yaml"]


def test_only_a_change_of_the_originals_words_puts_a_translation_out_of_date(book):
    write_two(book).commit()
    book.entry("mode", "Often\n$\\w$.", topic="Basics", see_also="mean")
    (book.root / "entries/moved").mkdir()
    mean = (book.root / "entries/mean.yaml").rename(book.root / "entries/moved/mean.yaml")
    mean.write_text(mean.read_text().replace("Here", "There"))
    book.commit()
    (book.root / "translations/es/sub").mkdir()
    (book.root / "translations/es/mean.yaml").rename(book.root / "translations/es/sub/mean.yaml")
    book.commit()
    assert "missing (1): median\n  out of date (1): mean\n" in book.cli("translations")
    book.cli("build")
    assert book.page("es/terms/mean.html").select_one(".out-of-date a")["href"] == "../../terms/mean.html"
    with (book.root / "translations/es/sub/mean.yaml").open("a") as file:
        file.write("# Sigue bien.\n")
    book.commit()
    assert "out of date" not in book.cli("translations")


def test_links_by_the_originals_synonyms_to_a_translated_guide_and_across_languages(book):
    book.configure(use_directory_urls=True)
    book.entry("b", "[[third]], [guide](../guide.html), [es](../es/terms/c.html)", see_also="third")
    book.entry("c", synonyms="third")
    for path in ("docs/guide.md", "docs/es/guide.md", "translations/es/b.yaml", "translations/es/c.yaml"):
        book.put(path, "name: otro")
    book.cli("build")
    links = [a["href"] for a in book.page("es/terms/b.html").select(".entry-description a")]
    assert links == ["../terms/c.html", "../guide/", "../../es/terms/c.html"]


def test_a_dictionary_without_translations_shows_no_sign_of_them(book):
    book.entry("a")
    book.cli("build")
    assert not book.page("terms/a.html").select("[hreflang], .site-languages")


def words_of_the_templates():
    environment = jinja2.Environment(extensions=["jinja2.ext.i18n"])
    for file in (REPOSITORY / "site_gen").rglob("*"):
        if {"templates", "frame"} & set(file.parent.parts[-2:]) and file.is_file():
            for _, _, message in extract_from_ast(environment.parse(file.read_text()), babel_style=False):
                yield from message[:1]


@pytest.mark.slow
@pytest.mark.parametrize("language", ["de", "el", "es", "fi", "fr", "it"])
def test_a_catalog_has_all_the_sites_words_with_their_placeholders(language):
    with (REPOSITORY / f"site_gen/render/locales/{language}.po").open("rb") as file:
        messages = [message for message in read_po(file) if message.id]
    assert {m.id[0] if m.pluralizable else m.id for m in messages} == set(words_of_the_templates())
    for message in messages:
        pairs = (
            zip(message.id, message.string, strict=True)
            if message.pluralizable
            else [(message.id, message.string)]
        )
        for english, translated in pairs:
            assert translated and set(PLACEHOLDER.findall(english)) == set(PLACEHOLDER.findall(translated))


ENTRIES = ("%(count)s entry from A to Z", "%(count)s entries from A to Z")


def own_catalog(book, code, rule, forms):
    header = f'msgid ""\nmsgstr "Plural-Forms: {rule}\\n"\n\n' if rule else ""
    strings = "".join(f'msgstr[{index}] "%(count)s {form}"\n' for index, form in enumerate(forms))
    book.put(f"locales/{code}.po", f'{header}msgid "{ENTRIES[0]}"\nmsgid_plural "{ENTRIES[1]}"\n{strings}')
    return Language(code, "", book.root).catalog


@pytest.mark.parametrize(("code", "word"), [("es", "entradas"), ("fr", "entrées"), ("it", "voci")])
def test_shipped_plurals_are_translated(tmp_path, code, word):
    assert word in Language(code, "", tmp_path).catalog.ngettext(*ENTRIES, 5)


@pytest.mark.parametrize(
    ("code", "rule", "forms", "for_1_2_5_21"),
    [
        ("es", None, "ab", "abbb"),
        ("es", None, "abc", "accc"),
        ("pt-BR", None, "ab", "abbb"),
        ("es", "nplurals=2; plural=(n != 1);", "ab", "abbb"),
        ("fr", "nplurals=3; plural=n == 1 ? 0 : n == 2 ? 1 : 2;", "abc", "abcc"),
        ("pl", None, "abc", "abcc"),
        ("pl", "nplurals=2; plural=(n != 1);", "ab", "abbb"),
        ("ru", None, "abc", "abca"),
    ],
)
def test_each_catalog_follows_its_own_plural_rule(book, code, rule, forms, for_1_2_5_21):
    catalog = own_catalog(book, code, rule, forms)
    assert "".join(catalog.ngettext(*ENTRIES, count)[-1] for count in (1, 2, 5, 21)) == for_1_2_5_21


def test_a_broken_plural_rule_is_a_problem(book):
    with pytest.raises(Problems) as raised:
        own_catalog(book, "es", "nplurals=2; plural=many;", "ab")
    assert "a plural rule looks like" in str(raised.value.problems[0])


def test_opening_words_are_those_of_the_language_of_the_text(book):
    book.entry("sea", "Sea level is a height. Gauges measure it.")
    book.entry("much", "Considerable noise hides it. More.")
    book.entry("rim", "Let it be open. Its edge is the rim.")
    book.put("translations/es/sea.yaml", "name: nivel")
    book.put("translations/es/rim.yaml", "name: borde")
    book.put("translations/es/much.yaml", "name: ruido\ndescription: Sea x un dato. El ruido lo tapa.")
    book.cli("build")
    for folder, much in (("", "Considerable noise hides it."), ("es", "El ruido lo tapa.")):
        terms = json.loads((book.site / folder / "terms.json").read_text())["terms"]
        abstracts = {term["key"]: term["abstract"] for term in terms}
        assert abstracts == {"sea": "Sea level is a height.", "much": much, "rim": "Its edge is the rim."}


@pytest.mark.parametrize(("translated", "heirs"), [("a1 a2 b1", {"a3"}), ("a1 b1", set())])
def test_only_one_topic_passes_on_a_shared_translation(book, translated, heirs):
    keys = {"a1", "a2", "a3", "b1", "b2"}
    for key in keys:
        book.entry(key, topic=f"Topic {key[0]}")
    for key in translated.split():
        book.put(f"translations/es/{key}.yaml", f"name: el {key}\ndescription: Algo.\ntopic: Conceptos")
    book.cli("build")
    for key in keys - set(translated.split()):
        topic = text_of(book.page(f"es/terms/{key}.html").select_one(".eyebrow"))
        assert topic == ("Conceptos" if key in heirs else f"Topic {key[0]}")


def test_an_untranslated_name_is_not_untranslated_prose(book):
    book.entry("mean", topic="Basics", see_also="mode")
    book.entry("mode", "Unlike the [[mean]].")
    book.put("translations/es/mean.yaml", "name: media\ndescription: No es la [[mode]].")
    book.cli("build")
    page = book.page("es/terms/mean.html")
    assert page.select("article [lang=en]") and not page.select(".untranslated")


def test_a_partial_translation_is_a_whole_site(book):
    book.put("demos/fit.py", "print('[ok] it holds' if sum([1]) else '[FAIL] it holds')")
    book.entry("fit", claims=[{"text": "It changes a [[guess]].", "check": "holds"}])
    book.entry("guess", name="prediction")
    book.entry("rest", "Unlike a [[guess]].", name="residual", topic="Errors")
    book.put("entries/paths/all.yaml", "title: All\nterms: [guess, rest]")
    book.put("translations/es/fit.yaml", "name: ajuste\ndescription: Da una [[guess]].")
    book.put("translations/es/guess.yaml", "name: predicción\ndescription: Palabras.")
    book.cli("build")

    stand_in, partly = book.page("es/terms/rest.html"), book.page("es/terms/fit.html")
    assert stand_in.html["lang"] == "es" and stand_in.select_one(".entry-description")["lang"] == "en"
    assert text_of(stand_in.select_one(".entry-description")) == "Unlike a prediction."
    assert stand_in.select_one("link[rel=canonical]")["href"] == "https://example.org/ml/terms/rest.html"
    assert [link["hreflang"] for link in stand_in.select("link[hreflang]")] == ["en"]
    assert book.page("es/terms/guess.html").select_one("a[rel=next]")["href"] == "../terms/rest.html"
    assert book.page("terms/rest.html").select_one("a[lang=es]")["href"] == "../es/terms/rest.html"
    assert "It changes a prediction." in map(text_of, partly.select("[lang=en]"))
    assert "-fit-es," in partly.select_one(".entry-bibtex").text
    for address in ("terms/rest", "terms/fit", "terms/fit-demo", "paths/all", "index"):
        assert len(book.page(f"es/{address}.html").select(".untranslated")) == 1, address
    assert (
        "2 de 3" in book.page("es/index.html").text and "residual" in book.page("es/browse/topics.html").text
    )
    assert (
        "es/terms/rest"
        not in (book.site / "sitemap.xml").read_text() + (book.site / "es/llms.txt").read_text()
    )
    assert len(json.loads((book.site / "es/terms.json").read_text())["terms"]) == 2


def test_the_words_of_a_demo_have_the_originals_language_in_a_translation(book):
    book.demo(
        "fit",
        """
        '''
        Alien title
        ===========

        Alien introduction.
        '''
        # %% Alien caption
        # Alien label
        RATE = 1  # @param [1, 2]
        print(RATE)
        print("[ok] alien check" if RATE == 1 else "[FAIL] alien check")
        # %% [markdown]
        # Alien note
        """,
    )
    book.entry("fit", claims=[{"text": "It fits.", "check": "check"}])
    book.put("translations/es/fit.yaml", "name: ajuste\ndescription: Palabras.")
    book.cli("build")

    for address in ("terms/fit-demo", "terms/fit-embed", "terms/fit", "browse/demos", "index"):
        texts = book.page(f"es/{address}.html").main.find_all(string=re.compile("(?i)alien"))
        prose = [text for text in texts if not text.find_parent(["code", "details"])]
        assert {text.find_parent(lang=True)["lang"] for text in prose} == {"en"}, (address, prose)


@pytest.mark.parametrize("rival_name", ["rival", "kernel"])
def test_an_inherited_link_leads_where_it_does_in_the_original(book, rival_name):
    """In German, "kernel" is a synonym of two entries, or else the name of the wrong one."""
    book.configure({"featured": "kernel"})
    book.entry("meant", "The right words.", name="Kernel")
    book.entry("rival", synonyms=["kernel"])
    book.entry("linking", "Like [[kernel]].", see_also=["kernel"])
    book.entry("short", "See [[kernel]].")
    book.put("entries/paths/p.yaml", "title: Path\nterms: [kernel]")
    book.put("translations/de/rival.yaml", f"name: {rival_name}")
    site = book.render()
    terms = site.contexts["de/"].terms
    assert terms["linking"].uses == terms["linking"].see_also == terms.routes[0].terms == [terms["meant"]]
    assert [term.key for term in terms["meant"].used_by] == ["linking", "short"]
    assert "The right words." in terms["short"].summary.plain
    assert "The right words." in site.pages["de/index.html"]().html

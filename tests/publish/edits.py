"""A dictionary of many linked entries in three languages, and one edit of each kind."""

import random

import yaml
from support import SITE_URL

KEYS = [f"e{number}" for number in range(36)]
LANGUAGES = ("es", "de")


def write_linked(book, url=SITE_URL):
    rng = random.Random(0)
    book.url = url
    book.configure(site_url=url)
    book.put("docs/about.md", "# About\n\nFirst words.")
    book.put("entries/macros.tex", r"\newcommand{\w}{w}")
    book.put("entries/references.bib", "@book{W, title={Work}}\n@book{V, title={Volume}}")
    book.put("entries/paths/p.yaml", f"title: Path\nterms: {KEYS[:8]}")
    book.put("demos/n.txt", "0")
    write_fit(book, 1)
    book.entry("fit", demos=[{"script": "fit.py", "inputs": "n.txt"}])
    book.demo("worded", "print(1)")
    book.entry("base")  # So many entries use this one that their list has a page of its own.
    book.entry("hub")
    book.entry("short", "See [[hub]].")
    book.entry("linking", "Like nothing.", abstract="The same summary.")
    book.entry("quoting", r"[[short]] has {{ fit.share }}, and $\w$ [@W].")
    book.entry("picturing", "![A square.](fit-files/square.svg)")
    for key in KEYS:
        write_entry(book, key, rng, 0)
    book.put("translations/es/short.yaml", "name: corto\ndescription: Ver [[hub]].")
    for language in LANGUAGES:
        for key in rng.sample(KEYS, 9):
            write_translation(book, language, key, rng, 0)


def write_fit(book, n, rates=(1, 2)):
    source = f"""
        RATE = 1  # @param {list(rates)}
        share, other = {n} * RATE, {n + 1}
        print("[ok] fine", open("n.txt").read())
        print("[ok] second")
        open("out.csv", "w").write("{n}")
        open("square.svg", "w").write('<svg xmlns="http://www.w3.org/2000/svg" width="{n + 9}" height="9"/>')
    """
    book.put("demos/fit.py", source)


def write_entry(book, key, rng, n):
    first, second, third = rng.sample([*KEYS, "hub", "short", "quoting"], 3)
    words = rf"Text {n} is like [[{first}]], with $\w$ [@{rng.choice('WV')}]. See [[{second}]], [[base]]."
    book.entry(key, words, topic=f"Topic {KEYS.index(key) % 3}", see_also=[third] if third != key else [])


def write_translation(book, language, key, rng, n):
    fields = {"name": f"{key} {language}", "description": f"Texto {n}, como [[{rng.choice(KEYS)}]]."}
    book.put(f"translations/{language}/{key}.yaml", yaml.safe_dump(fields))


def reword_demo(book, rng, n):
    wording = rng.choice(["", f"# Remark {n}.\n", f"\n# Remark\n\n# {n}.\n"])
    tags = rng.choice(["", ' tags=["hide-input"]', ' tags=["remove-output"]'])
    seen = rng.choice(["", "", "print(__doc__)", f"import warnings; warnings.warn('w')  # {n}"])
    source = (
        f'"""Title {n}.{wording}"""\n{wording}# %% Part {n}{tags}\nN = 2  # @param [2, {3 + n % 2}]\n'
        f"def f():\n    '''Words {n}.{wording}'''\n    assert N  # Name {n}\n{wording}f()\n"
    )
    book.put("demos/worded.py", source + seen)


def edit_claim(book, rng, n):
    claims = [{"text": f"It holds {n} times.", "check": rng.choice(["fine", "second"])}]
    book.entry("fit", demos=[{"script": "fit.py", "inputs": "n.txt"}], claims=claims)


def edit_quotation(book, rng, n):
    book.entry("quoting", rf"[[short]] has {{{{ fit.other:.{n % 9}f }}}}, and $\w$ [@W].")


def add_or_delete_entry(book, rng, n):
    file = book.root / "entries/extra.yaml"
    if file.exists():
        file.unlink()
    else:
        book.entry("extra", "Like [[hub]].")


# Each edit takes the book, a random generator and a new number.
EDITS = {
    "text": lambda book, rng, n: write_entry(book, rng.choice(KEYS), rng, n),
    "summary": lambda book, rng, n: book.entry("hub", f"Number {n}."),
    "name": lambda book, rng, n: book.entry("hub", name=f"hub {n}"),
    "translation": lambda book, rng, n: write_translation(book, rng.choice(LANGUAGES), "e0", rng, n),
    "entry": add_or_delete_entry,
    "backlink": lambda book, rng, n: book.entry("picturing", "Like [[base]]."),
    "link": lambda book, rng, n: book.entry("linking", f"Like [[e{n % 36}]].", abstract="The same summary."),
    "claim": edit_claim,
    "quotation": edit_quotation,
    "code": lambda book, rng, n: write_fit(book, n),
    "parameter": lambda book, rng, n: write_fit(book, 1, rates=(1, n + 2)),
    "input": lambda book, rng, n: book.put("demos/n.txt", str(n)),
    "wording": reword_demo,
    "title": lambda book, rng, n: book.entry("worded", demos=[{"script": "worded.py", "title": f"Try {n}"}]),
    "macro": lambda book, rng, n: book.put("entries/macros.tex", rf"\newcommand{{\w}}{{{n}}}"),
    "work": lambda book, rng, n: book.put(
        "entries/references.bib", f"@book{{W, title={{Work {n}}}}}\n@book{{V, title={{Volume}}}}"
    ),
    "path": lambda book, rng, n: book.put(
        "entries/paths/p.yaml", f"title: Path {n}\nterms: {rng.sample(KEYS, 8)}"
    ),
    "page": lambda book, rng, n: book.put("docs/about.md", f"# About\n\nWords {n}, and [[hub]]."),
    "phrase": lambda book, rng, n: book.put("locales/es.po", f'msgid "See also"\nmsgstr "Mira {n}"\n'),
    "settings": lambda book, rng, n: book.configure({"license": f"Licence {n}"}, site_url=book.url),
    "commit": lambda book, rng, n: book.commit(date=f"{2000 + n % 26}-01-01T12:00:00Z"),
}
# These edits change the theme, or the dictionary's own templates, with which every page is made again.
THEME_EDITS = {
    "site name": lambda book, rng, n: book.configure(site_name=f"Site {n}", site_url=book.url),
    "navigation": lambda book, rng, n: book.put(
        f"docs/{rng.choice(['index', 'notation'])}.md", f"# Page {n}\n[hub](terms/hub.md) and $\\w$"
    ),
    "footer": lambda book, rng, n: book.put("templates/partials/site-footer.html", f"<footer>{n}</footer>"),
    "download": lambda book, rng, n: book.put("templates/parts/fetch.py.jinja", f"# {n}"),
}

"""Measures search on a site that has been built: python bench/search.py SITE_FOLDER [SEED]

Node ranks the queries, and Chromium measures the downloads and the keystrokes. The ranking may be tuned on
the "tuned" forms of questions.json, but never on those that are "held out".
"""

import gzip
import json
import random
import re
import shutil
import statistics
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from string import ascii_lowercase
from urllib.parse import unquote, urlsplit

from playwright.sync_api import sync_playwright

QUERIES_OF_A_KIND = 60
BRITISH = {"iz": "is", "neighbor": "neighbour", "labeled": "labelled"}
UNACCENTED = str.maketrans({"é": "e", "ő": "o", "σ": "sigma", "²": "2"})
QUESTIONS = json.loads(Path(__file__).with_name("questions.json").read_text())
SEARCH_IN_NODE = Path(__file__).parents[1] / "tests/render/search.mjs"
EXTRA_WORDS = ["algorithm", "model", "method", "explained", "example", "definition", "formula"]
SWAPPED = {"of": "for the", "de": "del", "por": "del", "del": "de la"}
# This types a query, and returns once the results are laid out.
ANSWER = """async (query) => {
  const input = document.querySelector("dialog.search input");
  input.value = query;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((resume) => setTimeout(resume));
  return input.form.offsetHeight;
}"""


def variants(term, used, rng):
    """Ways in which a reader may ask for an entry. `used` counts the entries that have each word."""
    name = re.sub(r" \(.*\)$", "", term["name"])
    words, at = re.split("[ –-]", name), rng.randrange(1, max(2, len(name) - 1))
    letter, after, other = name[at : at + 1], name[at + 1 :], rng.choice(ascii_lowercase)
    typos = [after, other + after, other + letter + after, after[:1] + letter + after[1:]]
    rare = sorted(long_words(term), key=lambda word: (used[word], word))
    phrases = re.findall(r"(?:\b[a-z]+ ){4}[a-z]+\b", term["description"])
    plural = re.sub("(?<=[^aeiou])y$", "ie", re.sub("(x|ch)$", r"\1e", name)) + "s"
    changed = {
        "abbreviation": term["synonyms"] and term["synonyms"][0].lower(),
        "plural": not name.endswith("s") and plural,
        "spelling": re.sub("iz(?=[ae].)|neighbor|labeled", lambda found: BRITISH[found[0]], name),
        "typo": len(name) > 4 and name[:at] + rng.choice(typos),
        "hyphens and spaces": rng.choice(["", "-", " "]).join(words),
        "word order": " ".join(reversed(words)),
        "starts of words": len(words) > 1 and " ".join(word[:5] for word in words),
        "accents and Greek": name.translate(UNACCENTED),
        "extra word": f"{name} {rng.choice(EXTRA_WORDS)}",
        "extra word and typo": len(words[-1]) > 5 and f"{name[:-3]}{name[-2:]} {rng.choice(EXTRA_WORDS)}",
        "other small words": re.sub(r"(?<= )(?:of|de|por|del)(?= )", lambda found: SWAPPED[found[0]], name),
        "rare words of the text": " ".join(rare[:2]),
        "five words of the text": phrases and rng.choice(phrases),
    }
    return {"name": name} | {kind: typed for kind, typed in changed.items() if typed and typed != name}


def long_words(term):
    return set(re.findall(r"\b[a-z]{4,}", term["description"]))


def queries(terms, rng):
    """Each query's kind, its text, and the keys of the entries that it can mean."""
    kinds = defaultdict(lambda: defaultdict(set))
    used = Counter(word for term in terms for word in long_words(term))
    for term in terms:
        for kind, typed in variants(term, used, rng).items():
            kinds[kind][typed].add(term["key"])
    for kind, meanings in kinds.items():
        for typed in rng.sample(sorted(meanings), min(len(meanings), QUERIES_OF_A_KIND)):
            # Words of a text can mean any entry that has them.
            parts = {"rare words of the text": typed.split(), "five words of the text": [typed]}.get(kind)
            having = (term for term in terms if parts and all(p in term["description"] for p in parts))
            # Words that are not taken from a name can still be the name of another entry, or most of it.
            asked = words_of(typed)
            named = (
                term
                for term in terms
                if (kind == "extra word" and asked <= words_of(term["name"]))
                or (kind == "rare words of the text" and words_of(term["name"]) <= asked)
            )
            yield kind, typed, meanings[typed] | {term["key"] for term in (*having, *named)}


def questions(terms):
    """Yield each form of question about each entry: its kind, its text, and the keys that it can mean."""
    keys_by_name = defaultdict(set)
    for term in terms:
        keys_by_name[re.sub(r" \(.*\)$", "", term["name"])].add(term["key"])
    for group, forms in QUESTIONS.items():
        for form in forms:
            for name, keys in keys_by_name.items():
                yield f"question, {group}", form.format(name), keys


def first_hits(site, typed):
    """Return the key or the anchor of each query's first hit, or "nothing"."""
    command = ["node", SEARCH_IN_NODE, site, "en"]
    done = subprocess.run(command, input=json.dumps(typed), stdout=subprocess.PIPE, text=True, check=True)
    firsts = []
    for answer in json.loads(done.stdout):
        url = urlsplit(answer["urls"][0] if answer["urls"] else "nothing")
        firsts.append(url.fragment or Path(unquote(url.path)).stem)
    return firsts


def report_ranking(site, asked):
    """Print each wrong first hit, and then how many of each kind of query are right."""
    right = defaultdict(list)
    firsts = first_hits(site, [typed for _, typed, _ in asked])
    for (kind, typed, keys), first in zip(asked, firsts, strict=True):
        right[kind].append(first in keys)
        if first not in keys and kind != "question, held out":
            print(f"  {typed!r} gave {first}, not {' or '.join(sorted(keys))}")
    for kind, outcomes in right.items():
        print(f"{kind}: {sum(outcomes)} of {len(outcomes)} first")


def words_of(text):
    return set(re.findall(r"(\w+?)s?\b", text.lower()))


def symbol_queries(pages):
    """Each query for a symbol: its kind, its text, and the anchors of the symbols that it can mean."""
    kinds = defaultdict(lambda: defaultdict(set))
    entry_names = [words_of(page["title"]) | {"a", "an", "the"} for page in pages if "kind" not in page]
    for page in (page for page in pages if page.get("kind") == "symbol"):
        copied, *tex = page["spellings"]
        asked = [("symbol as copied", copied), *(("symbol by TeX", each) for each in tex)]
        asked += [("symbol by name", name) for name in page["synonyms"]]
        for kind, typed in asked:
            # Words from the name of an entry lead to that entry.
            if kind != "symbol by name" or not any(words_of(typed) <= name for name in entry_names):
                kinds[kind][typed].add(urlsplit(page["url"]).fragment)
    for kind, meanings in kinds.items():
        yield from ((kind, typed, anchors) for typed, anchors in meanings.items())


def shared_word_queries(pages, texts):
    """Queries for a word that no name has, and that both an entry and a demo or another page have."""
    in_names = words_of(" ".join(" ".join([page["title"], *page.get("synonyms", ())]) for page in pages))
    entries, elsewhere = defaultdict(set), set()
    for page in pages:
        for word in words_of(f"{page['summary']} {texts.get(page['url'], '')}"):
            elsewhere.add(word) if "kind" in page else entries[word].add(page["key"])
    for word in sorted(elsewhere & entries.keys()):
        if len(word) > 5 and len(entries[word]) == 1 and not any(name[:5] == word[:5] for name in in_names):
            related = (keys for other, keys in entries.items() if other[:5] == word[:5])
            yield "word of an entry and a page", word, set().union(*related)


def load(page, site, name):
    """Open search, and give the compressed bytes that it needs to find a name."""
    sent, texts = [], []

    def answer(route):
        file = site / unquote(urlsplit(route.request.url).path).lstrip("/")
        if file.name == "search-texts.json":
            texts.append(lambda: route.fulfill(path=file))
        elif file.name == "search-symbols.json":  # The symbols are loaded after the names have answered.
            route.fulfill(path=file)
        else:
            sent.append(len(gzip.compress(file.read_bytes())))
            route.fulfill(path=file)

    page.route("**/*", answer)
    page.goto("http://localhost/browse/paths.html")
    page.wait_for_load_state("networkidle")
    sent.clear()
    page.get_by_role("button", name="Search").click()
    page.keyboard.type(name)
    page.wait_for_selector(".search-result")
    while not texts:
        page.wait_for_timeout(50)
    texts[0]()
    page.wait_for_selector("text=Results:", timeout=0)
    return sum(sent)


def keystrokes(page, typed):
    """The milliseconds of CPU time that the page spends on each letter of the queries."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(1000 * metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    for start in (query[: end + 1] for query in typed for end in range(len(query))):
        before = spent()
        page.evaluate(ANSWER, start)
        yield spent() - before


def main(site, seed=1):
    terms = json.loads((site / "terms.json").read_text())["terms"]
    pages, symbols, texts = (
        json.loads((site / f"browse/search-{name}.json").read_text())
        for name in ("names", "symbols", "texts")
    )
    pages += symbols
    asked = [*queries(terms, random.Random(seed)), *symbol_queries(pages), *shared_word_queries(pages, texts)]
    asked += questions(terms)
    report_ranking(site, asked)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        print(f"{load(page, site, terms[0]['name']) / 1000:.0f} KB, compressed, before a name is found")
        timed = random.Random(seed).sample(asked, 60)
        times = sorted(keystrokes(page, [typed for _, typed, _ in timed]))
        middle, high = statistics.median(times), times[len(times) * 99 // 100]
        print(f"{len(times)} keystrokes: median {middle:.0f} ms, 99% in {high:.0f}, all in {times[-1]:.0f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))

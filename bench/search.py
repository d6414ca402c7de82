"""Measures search in Chromium, on a site that has been built: python bench/search.py SITE_FOLDER"""

import gzip
import json
import random
import re
import shutil
import statistics
import sys
from collections import Counter, defaultdict
from pathlib import Path
from string import ascii_lowercase
from urllib.parse import unquote, urlsplit

from playwright.sync_api import sync_playwright

QUERIES_OF_A_KIND = 60
BRITISH = {"iz": "is", "neighbor": "neighbour", "labeled": "labelled"}
KEYSTROKES = """async (queries) => {
  const input = document.querySelector("dialog.search input"), answers = [];
  for (const query of queries) {
    const start = performance.now();
    input.value = query;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    for (let turn = 0; turn < 9; turn++) await null;
    const first = input.form.querySelector(".search-result a");
    input.form.offsetHeight;  // The time includes laying out the results.
    answers.push([first?.href ?? "", performance.now() - start]);
    await new Promise((resume) => setTimeout(resume));
  }
  return answers;
}"""


def queries(terms, rng):
    """For each kind of query, what is typed and the keys of the entries that it can mean."""
    kinds = defaultdict(lambda: defaultdict(set))
    used = Counter(word for term in terms for word in set(re.findall("[a-z]{4,}", term["description"])))
    for term in terms:
        name = re.sub(r" \(.*\)$", "", term["name"])
        words, at = re.split("[ –-]", name), rng.randrange(1, max(2, len(name) - 1))
        before, letter, after, other = (
            name[:at],
            name[at : at + 1],
            name[at + 1 :],
            rng.choice(ascii_lowercase),
        )
        typos = [after, other + after, other + letter + after, after[:1] + letter + after[1:]]
        rare = sorted(set(re.findall("[a-z]{4,}", term["description"])), key=lambda word: (used[word], word))
        phrases = re.findall(r"(?:\b[a-z]+ ){4}[a-z]+\b", term["description"])
        plural = re.sub("(?<=[^aeiou])y$", "ie", re.sub("(s|x|ch)$", r"\1e", name)) + "s"
        variants = {
            "name": name,
            "abbreviation": term["synonyms"] and term["synonyms"][0].lower(),
            "plural": not name.endswith("s") and plural,
            "spelling": re.sub("iz(?=[ae].)|neighbor|labeled", lambda found: BRITISH[found[0]], name),
            "typo": len(name) > 4 and before + rng.choice(typos),
            "hyphens and spaces": rng.choice(["", "-", " "]).join(words),
            "word order": " ".join(reversed(words)),
            "starts of words": len(words) > 1 and " ".join(word[:5] for word in words),
            "accents and Greek": name.translate(str.maketrans({"é": "e", "ő": "o", "σ": "sigma", "²": "2"})),
            "rare words of the text": " ".join(rare[:2]),
            "five words of the text": phrases and rng.choice(phrases),
        }
        for kind, typed in variants.items():
            if typed and (kind == "name" or typed != name):
                kinds[kind][typed].add(term["key"])
    for kind, meanings in kinds.items():
        for typed in rng.sample(sorted(meanings), min(len(meanings), QUERIES_OF_A_KIND)):
            holders = [t for t in terms if all(word in t["description"] for word in typed.split())]
            holders = (
                [t for t in holders if "rare" in kind or typed in t["description"]] if "text" in kind else []
            )
            yield kind, typed, meanings[typed] | {term["key"] for term in holders}


def main(site, seed=1):
    terms = json.loads((site / "terms.json").read_text())["terms"]
    asked = list(queries(terms, random.Random(seed)))
    sent, held = [], []

    def answer(route):
        file = site / unquote(urlsplit(route.request.url).path).lstrip("/")
        if file.name == "search-texts.json":
            held.append(lambda: route.fulfill(path=file))
        else:
            sent.append(len(gzip.compress(file.read_bytes())))
            route.fulfill(path=file)

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route("**/*", answer)
        page.goto("http://localhost/browse/paths.html", wait_until="networkidle")
        sent.clear()
        page.keyboard.press("/")
        page.keyboard.type(terms[0]["name"])
        page.wait_for_selector(".search-result")
        print(f"{len(terms)} entries; {sum(sent) / 1000:.0f} KB, compressed, before a name is found")
        while not held:
            page.wait_for_timeout(50)
        held[0]()
        page.wait_for_function("/\\d/.test(document.querySelector('.search-status').textContent)", timeout=0)

        right = defaultdict(list)
        answers = page.evaluate(KEYSTROKES, [typed for _, typed, _ in asked])
        for (kind, typed, keys), (url, _) in zip(asked, answers, strict=True):
            right[kind].append(Path(unquote(url)).stem in keys)
            if not right[kind][-1]:
                print(f"  {typed!r} gave {Path(url).stem or 'nothing'}, not {' or '.join(sorted(keys))}")
        right["all"] = [each for kind in right.values() for each in kind]
        for kind, outcomes in right.items():
            print(f"{kind}: {sum(outcomes)} of {len(outcomes)} first")

        typing = [typed[: end + 1] for _, typed, _ in asked[::10] for end in range(len(typed))]
        rounds = [[ms for _, ms in page.evaluate(KEYSTROKES, typing)] for _ in range(3)]
        times = sorted(map(min, *rounds))
        print(
            f"{len(times)} keystrokes: median {statistics.median(times):.0f} ms, slowest {times[-1]:.0f} ms"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))

"""A page whose key stays the same stays the same, and no part of a key can be left out."""

import random
import shutil
from itertools import pairwise

import pytest
from publish.edits import EDITS, write_linked
from support import Book, contents, notebook

from site_gen.publish import site_folder
from site_gen.render.keys import ContentHashes, Keys
from site_gen.render.site import Site


class State:
    """What a dictionary's site is made from at one time, and what it holds."""

    def __init__(self, book):
        self.parts = book.site_parts()
        site = Site(*self.parts)
        self.contents = {address: make() for address, make in (site.pages | site.files).items()}
        self.keys = self.current_keys()

    def current_keys(self):
        site = Site(*self.parts)
        return {address: site.key_of(address) for address in self.contents}


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """The states of a dictionary before and after each kind of edit, keyed by the edit's name."""
    book = Book(tmp_path_factory.mktemp("keys"))
    write_linked(book)
    book.commit()
    states = [State(book)]
    rng = random.Random(1)
    for number, edit in enumerate(EDITS.values(), start=2):
        edit(book, rng, number)
        states.append(State(book))
    return dict(zip(EDITS, pairwise(states), strict=True))


def stale(before, after, old_keys, new_keys):
    kept = [address for address, key in new_keys.items() if key and key == old_keys.get(address)]
    return [address for address in kept if before.contents[address] != after.contents[address]]


@pytest.mark.slow
@pytest.mark.parametrize("edit", EDITS)
def test_whatever_an_edit_changes_gets_another_key(history, edit):
    before, after = history[edit]
    assert before.contents != after.contents
    assert stale(before, after, before.keys, after.keys) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "edit"),
    [
        ("_configuration", "settings"),
        ("_catalogs", "phrase"),
        ("_macros", "macro"),
        ("_bibliography", "work"),
        ("_entry_names", "name"),
        ("_entry_file", "summary"),
        ("_dates", "commit"),
        ("_paths_through", "path"),
        ("_hover_card_hashes", "summary"),
        ("_demos_shown", "title"),
        ("_hash_run", "code"),
        ("_uses_in_prose", "quotation"),
        ("of_backlinks", "backlink"),
        ("of_gallery", "title"),
        ("of_summaries", "summary"),
        ("of_texts", "text"),
        ("of_own_texts", "summary"),
        ("of_link_counts", "link"),
        ("of_paths", "path"),
        ("of_demo_and_docs_pages", "page"),
    ],
)
def test_a_key_that_lacks_a_part_leaves_a_page_stale(history, monkeypatch, part, edit):
    owner = ContentHashes if part == "_hash_run" else Keys
    monkeypatch.setattr(owner, part, lambda *_, **__: None)
    before, after = history[edit]
    assert stale(before, after, before.current_keys(), after.current_keys())


@pytest.mark.slow
def test_an_edit_of_one_text_makes_few_pages_again_and_refresh_makes_all(book, monkeypatch):
    write_linked(book)
    book.program("build")  # Keys have to be the same in another process.
    made = []
    map_on_cores = site_folder.map_on_cores
    monkeypatch.setattr(
        site_folder, "map_on_cores", lambda *call: made.extend(call[1]) or map_on_cores(*call)
    )
    book.entry("picturing", "Other words.")
    book.cli("build")
    pages = {address for address in made if "terms/" in address and "-files/" not in address}
    assert pages == {
        "terms/picturing.html",
        "terms/picturing.md",
        "es/terms/picturing.html",
        "de/terms/picturing.html",
    }
    book.cli("build", "--refresh")
    assert set(made) == contents(book.site).keys()


def test_a_link_between_notebooks_follows_the_move_of_its_target(book):
    book.put("demos/a.ipynb", notebook({"cell_type": "markdown", "source": "See [the next](b.py)."}, "1"))
    book.entry("a")
    book.demo("b", "print(1)")
    before = State(book)
    book.put("demos/later/b.py", "print(1)")
    (book.root / "demos/b.py").unlink()
    book.entry("b", demos=["later/b.py"])
    after = State(book)
    assert before.contents["terms/a-demo.html"] != after.contents["terms/a-demo.html"]
    assert stale(before, after, before.keys, after.keys) == []


def test_a_page_that_was_edited_or_deleted_in_the_site_is_made_again(book):
    book.entry("a")
    book.entry("b")
    book.cli("build")
    expected = contents(book.site)
    shutil.copyfile(book.site / "terms/b.html", book.site / "terms/a.html")
    (book.site / "terms/b.html").unlink()
    book.cli("build")
    assert contents(book.site) == expected

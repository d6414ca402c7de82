"""Shows which words of a text have changed."""

from collections.abc import Iterator
from difflib import SequenceMatcher

CONTEXT_WORDS = 5  # So many unchanged words are shown on each side of a change.
WORDS_PER_LINE = 16


def changed_words(old: str, new: str) -> list[str]:
    """Return the lines of a diff, with the old and the new words of each passage that differs.

    Texts are compared by words, since an edit often wraps a whole paragraph anew.
    """
    old_words, new_words = old.split(), new.split()
    matcher = SequenceMatcher(None, old_words, new_words)
    lines: list[str] = []
    for changes in matcher.get_grouped_opcodes(CONTEXT_WORDS):
        _, old_start, _, new_start, _ = changes[0]
        _, _, old_end, _, new_end = changes[-1]
        lines += _passage("-", old_words, old_start, old_end)
        lines += _passage("+", new_words, new_start, new_end)
    return lines


def _passage(sign: str, words: list[str], start: int, end: int) -> Iterator[str]:
    """Yield some words of a text as lines of a diff, with an ellipsis where the text goes on."""
    shown = words[start:end]
    if start > 0:
        shown.insert(0, "…")
    if end < len(words):
        shown.append("…")
    for index in range(0, len(shown), WORDS_PER_LINE):
        yield f"{sign} {' '.join(shown[index : index + WORDS_PER_LINE])}"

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
    matcher = SequenceMatcher(a=old_words, b=new_words)
    lines: list[str] = []
    for passage in matcher.get_grouped_opcodes(CONTEXT_WORDS):
        # A passage is a list of difflib's opcodes, each `(tag, old_start, old_end, new_start, new_end)`.
        _, old_start, _, new_start, _ = passage[0]
        _, _, old_end, _, new_end = passage[-1]
        lines += _passage_lines("-", old_words, old_start, old_end)
        lines += _passage_lines("+", new_words, new_start, new_end)
    return lines


def _passage_lines(sign: str, words: list[str], start: int, end: int) -> Iterator[str]:
    """Yield `words[start:end]` as diff lines that start with `sign`, with "…" where the text goes on."""
    passage_words = words[start:end]
    if start > 0:
        passage_words.insert(0, "…")
    if end < len(words):
        passage_words.append("…")
    for line_start in range(0, len(passage_words), WORDS_PER_LINE):
        line_words = passage_words[line_start : line_start + WORDS_PER_LINE]
        yield f"{sign} {' '.join(line_words)}"

"""Decides whether the words that a claim cites occur in a check's name, and keep their meaning there."""

import re
import unicodedata
from collections.abc import Iterator

# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uff66-\uff9f\U00020000-\U0003ffff"
)
MARK = "ʰ"  # This letter stands in for each combining mark, which `\w` does not match.
LETTER = rf"[^\W{UNSPACED}]"
WORD = re.compile(
    rf"""
    [非不无無未]?[{UNSPACED}]{MARK}*  # One character counts as a word, with a prefix that means "non-".
    | (?:(?<!{LETTER})(?<![)\]])[-−+]?\.?(?=\d)|(?<!\S)[-−](?={LETTER}))?  # A sign belongs to what follows.
      {LETTER}+ (?:(?:[-‐‑'’]|(?<=\d)[.,/](?=\d)|(?<=\d[eE])\+){LETTER}+)*  # non-convex, isn't, 0.55, 1e+9
    | [<>=!~]=
    """,
    re.VERBOSE,
)
# This pattern matches a text that ends in a negation. Spanish "sin" is left out, since it is also the sine.
ENDS_IN_NEGATION = re.compile(
    r"""
    (?P<negation>
        (?<![\w-])
        (?: (?:not|no|never|cannot|\w+n['’]t)(?:\ (?:an?|be|yet|longer|more|always))?
          | non|nor|neither|without|fail(?:s|ed)?\ to
          | nicht|nie|niemals|kein(?:e[mnrs]?)?|ohne  # German
          | nunca|ni|não|pas|jamais|sans|mai|senza  # Spanish, Portuguese, French and Italian
          | ei|eivät|δεν|μην?|όχι|не  # Finnish, Greek and Russian
        )\b
        | [¬!~](?!\ ) | 不是|没有|沒有
    )
    [\ ("'“‘«*_`]*$
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_cited(name: str, words: str) -> bool:
    """Return whether a check's name has these whole words somewhere with no negation right before them."""
    return any(not ENDS_IN_NEGATION.search(name[:start]) for start in _occurrences(name, words))


def with_negation(name: str, words: str) -> str | None:
    """Return the words together with the negation that stands right before them in a name, or None."""
    for start in _occurrences(name, words):
        negation = ENDS_IN_NEGATION.search(name[:start])
        if negation:
            return name[negation.start() : start + len(words)]
    return None


def _occurrences(name: str, words: str) -> Iterator[int]:
    """Yield each offset at which the words occur in a name without cutting a word or a number in two."""
    if words not in name:
        return
    letters = "".join(MARK if unicodedata.category(char).startswith("M") else char for char in name)
    inside_words: set[int] = set()
    for word in WORD.finditer(letters):
        inside_words.update(range(word.start() + 1, word.end()))
    for start in range(len(name)):
        end = start + len(words)
        if name.startswith(words, start) and start not in inside_words and end not in inside_words:
            yield start

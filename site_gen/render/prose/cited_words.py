"""Decides whether the words that a claim cites occur in a check's name, and keep their meaning there."""

import re
import unicodedata
from collections.abc import Iterator

# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
UNSPACED_SCRIPTS = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uff66-\uff9f\U00020000-\U0003ffff"
)
STAND_IN_FOR_MARK = "ʰ"  # This letter stands in for each combining mark, which `\w` does not match.
LETTER = rf"[^\W{UNSPACED_SCRIPTS}]"  # This matches a letter or digit of any other script.
# This matches one word, number or comparison sign, which a claim may not cut in two.
WORD = re.compile(
    rf"""
    # One character counts as a word, with a prefix that means "non-".
    [非不无無未]?[{UNSPACED_SCRIPTS}]{STAND_IN_FOR_MARK}*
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


def is_cited(check_name: str, words: str) -> bool:
    """Return whether a check's name has these whole words somewhere with no negation right before them.

    "is convex" is cited in "the loss is convex", but "convex" is not in "the loss is not convex".
    """
    for start in _whole_word_offsets(check_name, words):
        is_negated = ENDS_IN_NEGATION.search(check_name[:start])
        if not is_negated:
            return True
    return False


def with_negation(check_name: str, words: str) -> str | None:
    """Return the words together with the negation right before them in a check's name, or None if none is.

    "convex" gives "not convex" in "the loss is not convex".
    """
    for start in _whole_word_offsets(check_name, words):
        negation = ENDS_IN_NEGATION.search(check_name[:start])
        if negation:
            return check_name[negation.start() : start + len(words)]
    return None


def _whole_word_offsets(check_name: str, words: str) -> Iterator[int]:
    """Yield each offset at which the words occur in a check's name without cutting a word or a number."""
    if words not in check_name:  # This quick test saves the slower search below.
        return
    offsets_inside_words = _offsets_inside_words(check_name)
    for start in range(len(check_name)):
        end = start + len(words)
        cuts_word = start in offsets_inside_words or end in offsets_inside_words
        if not cuts_word and check_name.startswith(words, start):
            yield start


def _offsets_inside_words(text: str) -> set[int]:
    """Return the offsets that lie between two characters of one word: "ab cd" gives {1, 4}."""
    offsets: set[int] = set()
    for word in WORD.finditer(_with_marks_as_letters(text)):
        offsets.update(range(word.start() + 1, word.end()))
    return offsets


def _with_marks_as_letters(text: str) -> str:
    r"""Return text with a letter in place of each combining mark, such as an accent.

    `\w` matches no such mark, so a word would otherwise end at it.
    """
    characters = []
    for character in text:
        is_combining_mark = unicodedata.category(character).startswith("M")
        characters.append(STAND_IN_FOR_MARK if is_combining_mark else character)
    return "".join(characters)

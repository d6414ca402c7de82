"""Notebooks that Jupyter has exported as scripts, with `# In[1]:` above each code cell."""

import re
from collections.abc import Iterator

from site_gen.read.demos.block import Note
from site_gen.read.demos.formats.blocks import Marker, SourceLines

PROMPT = re.compile(r"^# In ?\[[\d *]*\]:?[ \t]*$", re.M)


def cells(listing: SourceLines) -> Iterator[Marker]:
    """Yield a marker for each `# In[1]:` prompt, and then one for each run of Markdown comments."""
    prompts = [line for line, comment in listing.comments.items() if PROMPT.fullmatch(comment)]
    yield from (Marker(range(line, line + 1)) for line in prompts)
    ends = [*prompts, max(listing.lines, default=0) + 1]
    for previous, end in zip([0, *prompts], ends, strict=True):
        if text := _markdown_above(listing, previous, end):
            yield Marker(text, note=Note(listing.uncommented(text), text.start))


def _markdown_above(listing: SourceLines, previous: int, end: int) -> range:
    """Return the lines of Markdown comments between the prompts on lines `previous` and `end`.

    A code cell ends in two blank lines, and the comments from there to the next prompt are Markdown cells.
    """
    start = end
    blanks = 0
    for line in reversed(range(previous + 1, end)):
        if blanks == 2:
            break
        if line in listing.comments:
            start, blanks = line, 0
        elif listing.is_blank(line):
            blanks += 1
        elif line in listing.lines:
            return range(0)
    # Comments that follow a prompt directly are the content of its code cell.
    is_code_cell = previous and all(map(listing.is_blank, range(previous + 1, start)))
    return range(0) if is_code_cell else range(start, end)

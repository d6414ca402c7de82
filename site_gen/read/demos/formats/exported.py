"""Notebooks that Jupyter has exported as scripts, with `# In[1]:` above each code cell."""

import re
from collections.abc import Iterator
from itertools import pairwise

from site_gen.read.demos.block import Note
from site_gen.read.demos.formats.blocks import Marker, SourceLines

PROMPT = re.compile(r"^# In ?\[[\d *]*\]:?[ \t]*$", re.M)  # This matches `# In[1]:` and `# In[ ]:`.
BLANK_LINES_AFTER_CODE = 2  # Jupyter's export ends each code cell with this many.


def cell_markers(source_lines: SourceLines) -> Iterator[Marker]:
    """Yield a marker for each `# In[1]:` prompt, and then one for each run of Markdown comments."""
    prompt_lines = [line for line, comment in source_lines.comments.items() if PROMPT.fullmatch(comment)]
    for line in prompt_lines:
        yield Marker(lines=range(line, line + 1))

    for previous_prompt, next_prompt in pairwise([0, *prompt_lines, source_lines.end]):
        markdown_lines = _markdown_between(source_lines, previous_prompt, next_prompt)
        if markdown_lines:
            note = Note(source_lines.comment_text(markdown_lines), markdown_lines.start)
            yield Marker(markdown_lines, note=note)


def _markdown_between(source_lines: SourceLines, previous_prompt: int, next_prompt: int) -> range:
    """Return the lines of the Markdown comments between the prompts on two lines, or an empty range.

    A code cell ends in two blank lines, and the comments from there to the next prompt are Markdown cells.
    `previous_prompt` is 0 for the top of the script, and `next_prompt` may be the script's end.
    """
    markdown_start = next_prompt
    blank_line_count = 0
    for line in reversed(range(previous_prompt + 1, next_prompt)):
        if blank_line_count == BLANK_LINES_AFTER_CODE:
            break
        if line in source_lines.comments:
            markdown_start = line
            blank_line_count = 0
        elif source_lines.is_blank(line):
            blank_line_count += 1
        elif line in source_lines.lines:
            return range(0)  # This line is code, so the comments below it are part of its cell.

    # Comments that follow a prompt directly are the content of its code cell.
    lines_after_prompt = range(previous_prompt + 1, markdown_start)
    follows_prompt = previous_prompt > 0 and all(source_lines.is_blank(line) for line in lines_after_prompt)
    if follows_prompt:
        return range(0)
    return range(markdown_start, next_prompt)

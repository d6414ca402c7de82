"""Notebooks that Jupyter has exported as scripts, with `# In[1]:` above each code cell."""

import re
from collections.abc import Iterator
from itertools import pairwise

from site_gen.read.demos.block import Note
from site_gen.read.demos.formats.blocks import Marker, SourceLines
from site_gen.read.demos.formats.markers import NO_LINES

PROMPT = re.compile(r"^# In ?\[[\d *]*\]:?[ \t]*$", re.M)  # This matches `# In[1]:` and `# In[ ]:`.
BLANK_LINES_AFTER_CODE = 2  # Jupyter's export ends each code cell with this many.
TOP_OF_SCRIPT = 0  # This is the number before that of the first line.


def has_prompts(source_lines: SourceLines) -> bool:
    """Return whether a script has a comment such as `# In[1]:`."""
    return any(PROMPT.fullmatch(comment) for comment in source_lines.comments.values())


def cell_markers(source_lines: SourceLines) -> Iterator[Marker]:
    """Yield a marker for each `# In[1]:` prompt, and then one for each run of Markdown comments."""
    prompt_lines = [line for line, comment in source_lines.comments.items() if PROMPT.fullmatch(comment)]
    for line in prompt_lines:
        yield Marker(lines=range(line, line + 1))

    for previous_prompt, next_prompt in pairwise([TOP_OF_SCRIPT, *prompt_lines, source_lines.end]):
        markdown_lines = _markdown_between(source_lines, previous_prompt, next_prompt)
        if markdown_lines:
            note = Note(source_lines.comment_text(markdown_lines), markdown_lines.start)
            yield Marker(markdown_lines, note=note)


def _markdown_between(source_lines: SourceLines, previous_prompt: int, next_prompt: int) -> range:
    """Return the line numbers of the Markdown cells between two prompts, or an empty range.

    The prompts are given as line numbers. The top and the end of the script count as prompts too.
    """
    comment_lines = _trailing_comments(source_lines, range(previous_prompt + 1, next_prompt))
    if not comment_lines:
        return NO_LINES

    # Comments with only blank lines between them and a prompt are the content of that prompt's code cell.
    lines_above_comments = range(previous_prompt + 1, comment_lines.start)
    follows_prompt = previous_prompt != TOP_OF_SCRIPT
    if follows_prompt and all(source_lines.is_blank(line) for line in lines_above_comments):
        return NO_LINES
    return comment_lines


def _trailing_comments(source_lines: SourceLines, lines: range) -> range:
    """Return the end of `lines`, from the first comment below their last two blank lines in a row.

    Two blank lines end a code cell. If no such pair stands between the last code and the comments, they
    are part of that code's cell, and the result is empty. It is also empty if there are no comments.
    """
    topmost_comment = lines.stop
    blank_lines_in_a_row = 0
    for line in reversed(lines):
        if line not in source_lines.lines:  # The line was taken out earlier, as a docstring's lines are.
            continue
        if source_lines.is_code(line):
            return NO_LINES
        if line in source_lines.comments:
            topmost_comment = line
            blank_lines_in_a_row = 0
        else:
            blank_lines_in_a_row += 1
            if blank_lines_in_a_row == BLANK_LINES_AFTER_CODE:
                break
    return range(topmost_comment, lines.stop)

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


def _trailing_comments(source_lines: SourceLines, numbers: range) -> range:
    """Return the line numbers from the first comment of the last section of `numbers` to their end.

    Two blank lines in a row divide sections. The result is empty if the last one has code or no comment.
    """
    last_section = _last_section(source_lines, numbers)
    if any(source_lines.is_code(number) for number in last_section):
        return NO_LINES  # Comments in the same section as code are part of that code's cell.
    for number in last_section:
        if number in source_lines.comments:
            return range(number, last_section.stop)
    return NO_LINES


def _last_section(source_lines: SourceLines, numbers: range) -> range:
    """Return the line numbers below the last two blank lines in a row, or all if there is no such pair."""
    blank_lines_in_a_row = 0
    for number in reversed(numbers):
        was_taken_out = number not in source_lines.lines  # A docstring's lines are gone by now, for example.
        if was_taken_out:
            continue
        if source_lines.is_blank(number):
            blank_lines_in_a_row += 1
        else:
            blank_lines_in_a_row = 0
        if blank_lines_in_a_row == BLANK_LINES_AFTER_CODE:
            return range(number + BLANK_LINES_AFTER_CODE, numbers.stop)
    return numbers

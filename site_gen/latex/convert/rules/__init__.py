"""The rules that convert each LaTeX command and environment to pieces of Markdown.

A rule is a function that `@rule(names, signature)` registers. `text.py` has the simplest ones, and
`scan.source.arguments` explains signatures.
"""

from site_gen.latex.convert.converter import Rules
from site_gen.latex.convert.rules import (
    blocks,
    evidence,
    figures,
    language,
    links,
    math,
    references,
    tables,
    text,
)

RULES = Rules(
    *(module.rule for module in (blocks, evidence, figures, language, links, math, references, tables, text))
)

"""How each command and environment becomes Markdown."""

from site_gen.latex.converter import Rules
from site_gen.latex.rules import blocks, figures, language, links, math, references, tables, text

RULES = Rules(*(module.rule for module in (blocks, figures, language, links, math, references, tables, text)))

"""How each command and environment becomes Markdown."""

from site_gen.latex.convert.converter import Rules
from site_gen.latex.convert.rules import blocks, figures, language, links, math, references, tables, text

RULES = Rules(*(module.rule for module in (blocks, figures, language, links, math, references, tables, text)))

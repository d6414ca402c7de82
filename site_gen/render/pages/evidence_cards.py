"""The cards that show the code behind a claim or a quoted value, while a reader points at it."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pygments
from markupsafe import Markup

from site_gen import layout
from site_gen.cache import DiskCache, code_version, stat_hash
from site_gen.read.model import Demo
from site_gen.render.context import Context
from site_gen.render.demo.highlighting import highlighted
from site_gen.render.prose.evidence import Support, ValueSource
from site_gen.run.checks import Check
from site_gen.run.result import Result


def evidence_cards(supports: Iterable[Support], sources: Iterable[ValueSource], context: Context) -> Markup:
    """Return the HTML of the cards for these checks and values."""

    @cache
    def code_in(name: str) -> dict[Check | str, Markup]:
        """Return `_code_of` the named demo, from the disk cache if it is there."""
        demo, result = context.dictionary.demos[name], context.evidence.results[name]
        store = DiskCache(context.dictionary.root / layout.EVIDENCE, _cache_version())
        assigned_in = {variable: value.block for variable, value in result.values.items()}
        checks = [block.checks for block in result.blocks]
        version = (demo.script.source, demo.script.blocks, checks, assigned_in)
        return store.get_or_make(name, version, lambda: _code_of(demo, result))

    parts = context.templates.inline
    checks = (parts.check_card(each, code_in(each.demo).get(each.check)) for each in dict.fromkeys(supports))
    values = (parts.value_card(each, code_in(each.demo).get(each.variable)) for each in sources)
    return Markup().join([*checks, *values])


def _code_of(demo: Demo, result: Result) -> dict[Check | str, Markup]:
    """Return each check's condition and each variable's assignment as HTML, apart from removed code."""
    # A build that finds all demos in the cache need not import these.
    from site_gen.analysis.assignments import assignment_of
    from site_gen.analysis.conditions import Conditions

    conditions, code = Conditions(demo.script.content), dict[Check | str, str]()
    for index, (block, ran) in enumerate(zip(demo.script.blocks, result.blocks, strict=False)):
        if block.code_visibility != "removed":
            code |= {check: conditions.of(check).written for check in ran.checks}
            names = (name for name, value in result.values.items() if value.block == index)
            code |= {name: assignment_of(name, block.statements, conditions.variables) for name in names}
    return {key: highlighted(text) for key, text in code.items() if text}


@cache
def _cache_version() -> str:
    return code_version(Path(__file__).parents[2] / "analysis", pygments.__version__, stat_hash(__file__))

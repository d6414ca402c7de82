"""The Jinja templates. A file of the same name in the dictionary's `templates/` takes the place of ours."""

import json
import shlex
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import jinja2

from site_gen import layout
from site_gen.problems import Place, Problems, counted
from site_gen.render import addresses

FOLDER = Path(__file__).parent / "templates"


class Templates:
    def __init__(self, root: Path, compiled: jinja2.BytecodeCache | None, **shared: object) -> None:
        # `{% extends "site-gen/entry.html" %}` lets an override change one block.
        ours = jinja2.PrefixLoader({"site-gen": jinja2.FileSystemLoader(FOLDER)})
        self.environment = jinja2.Environment(
            loader=jinja2.ChoiceLoader([folder_loader(root / layout.TEMPLATES), folder_loader(FOLDER), ours]),
            autoescape=jinja2.select_autoescape(["html"]),
            undefined=jinja2.StrictUndefined,
            bytecode_cache=compiled,
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self.environment.globals.update(shared, at=addresses)
        self.environment.filters.update(
            url=addresses.url,
            counted=counted,
            shell=shlex.quote,
            python=lambda text: json.dumps(text, ensure_ascii=False),
        )

    def render(self, name: str, **context: object) -> str:
        return self.environment.get_template(name).render(context, inline=self.inline)

    @cached_property
    def inline(self) -> Any:
        """The macros of `parts/prose.html`. A link is made once, however many pages have it."""
        macros = SimpleNamespace(**vars(self.environment.get_template("parts/prose.html").module))
        macros.term, macros.preview = cache(macros.term), cache(macros.preview)
        return macros


def folder_loader(folder: Path) -> jinja2.BaseLoader:
    return jinja2.FileSystemLoader(folder, encoding="utf-8-sig")


@contextmanager
def blaming_templates(root: Path) -> Iterator[None]:
    """An error in one of the dictionary's own templates is a problem with its line."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if Path(frame.filename).is_relative_to(root / layout.TEMPLATES)]
        if not theirs:
            raise
        place = Place(str(Path(theirs[-1].filename).relative_to(root)), theirs[-1].lineno or 1)
        raise Problems.at(
            place, f"{type(error).__name__}: {getattr(error, 'message', None) or error}"
        ) from None

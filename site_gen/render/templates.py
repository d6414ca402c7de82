"""The Jinja templates. A file of the same name in the dictionary's `templates/` takes the place of ours."""

import json
import os
import shlex
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import jinja2

from site_gen import addresses, layout
from site_gen.problems import Place, Problems, SiteGenError, counted
from site_gen.read.files import NOT_UTF8

FOLDER = Path(__file__).parent / "templates"


class Templates:
    def __init__(self, root: Path, compiled: jinja2.BytecodeCache | None, **shared: object) -> None:
        # `{% extends "site-gen/entry.html" %}` lets an override change one block.
        ours = jinja2.PrefixLoader({"site-gen": jinja2.FileSystemLoader(FOLDER)})
        self.environment = jinja2.Environment(
            loader=jinja2.ChoiceLoader([FolderLoader(root / layout.TEMPLATES), FolderLoader(FOLDER), ours]),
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


class FolderLoader(jinja2.FileSystemLoader):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, encoding="utf-8-sig")

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        try:
            return super().get_source(environment, template)
        except UnicodeDecodeError:
            raise Problems.at(Place(f"{Path(self.searchpath[0]).name}/{template}"), NOT_UTF8) from None


@contextmanager
def blaming_templates(root: Path, folders: Collection[Path]) -> Iterator[None]:
    """An error in a template in one of these folders, the dictionary's own, is a problem with its line."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if any(map(Path(frame.filename).is_relative_to, folders))]
        if theirs and not isinstance(error, SiteGenError):
            place = Place(os.path.relpath(theirs[-1].filename, root), theirs[-1].lineno or 1)
            reason = getattr(error, "message", None) or error
            raise Problems.at(place, f"{type(error).__name__}: {reason}") from None
        if isinstance(error, jinja2.TemplateNotFound):
            raise SiteGenError(f"a page asks for the template {error.name}, which does not exist") from None
        raise

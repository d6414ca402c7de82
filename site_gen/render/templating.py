"""The Jinja templates. A file of the same name in the dictionary's `templates/` takes the place of ours."""

import inspect
import json
import os
import shlex
import traceback
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import jinja2
from markupsafe import Markup

from site_gen import layout
from site_gen.cache import DiskCache, stat_hash, user_cache
from site_gen.problems import Place, Problem, Problems, SiteGenError
from site_gen.read.files import NOT_UTF8
from site_gen.render.languages import Language
from site_gen.render.prose.markdown import escaped_for_markdown
from site_gen.render.results.environment import TEMPLATES, PageEnvironment

OLD_COPY = "if this file is a copy from another version of site-gen, delete it, or copy it again"


class Templates:
    """The Jinja environment of one language, with its filters, globals and translations."""

    def __init__(
        self, root: Path, language: Language, url: Callable[..., str], shared: Mapping[str, object]
    ) -> None:
        # `{% extends "site-gen/entry.html" %}` lets an override change one block.
        ours = jinja2.PrefixLoader({"site-gen": jinja2.FileSystemLoader(TEMPLATES)})
        loader = jinja2.ChoiceLoader([FolderLoader(root / layout.TEMPLATES), FolderLoader(TEMPLATES), ours])
        self.environment = PageEnvironment(loader, language.catalog, url)
        self.environment.bytecode_cache = compiled_templates("pages")
        self.environment.globals.update(shared, language=language)
        self.environment.filters.update(
            markdown=escaped_for_markdown,
            shell=shlex.quote,
            python=lambda text: json.dumps(text, ensure_ascii=False),
        )

    def render(self, name: str, **context: object) -> str:
        return self.environment.get_template(name).render(context, inline=self.inline)

    def macros(self, name: str) -> Any:
        """Return an object whose attributes are the macros and variables of a template."""
        return self.environment.get_template(name).module

    @cached_property
    def inline(self) -> Any:
        """The macros for what stands inside prose. A link is made once, however many pages have it."""
        evidence = self.macros("parts/evidence.html")
        prose = self.macros("parts/prose.html")
        macros = SimpleNamespace(**vars(evidence) | vars(prose))
        macros.term = cache(macros.term)
        macros.preview = cache(macros.preview)
        macros.box_title = self.macros("parts/boxes.txt").title
        macros.terms = lambda terms: Markup(
            ", ".join(macros.term(term.key, term.name.html) for term in terms)
        )
        return macros

    @cached_property
    def words(self) -> Any:
        """The macros of `parts/words.txt`, which give titles and other words that stand in no markup."""
        return self.macros("parts/words.txt")


def compiled_templates(environment: str) -> jinja2.BytecodeCache:
    """Return the disk cache for the bytecode of the named Jinja environment, which all dictionaries share.

    Each environment needs its own prefix, because Jinja's key leaves out settings such as autoescaping.
    """
    settings = stat_hash(inspect.getfile(PageEnvironment))
    store = DiskCache(user_cache() / "templates", cache_version=jinja2.__version__ + settings)
    return jinja2.MemcachedBytecodeCache(store, prefix=f"{environment}/")


class FolderLoader(jinja2.FileSystemLoader):
    """A template loader that accepts a byte order mark, and reports a file that is not UTF-8."""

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
def template_errors_as_problems(root: Path, folders: Collection[Path] = ()) -> Iterator[None]:
    """Re-raise an error in one of the dictionary's own templates as `Problems`, with its file and line."""
    try:
        yield
    except Exception as error:
        folders = [root / layout.TEMPLATES, *folders]
        frames = traceback.extract_tb(error.__traceback__)
        user_frames = [frame for frame in frames if any(map(Path(frame.filename).is_relative_to, folders))]
        if user_frames and not isinstance(error, SiteGenError):
            innermost = user_frames[-1]
            place = Place(os.path.relpath(innermost.filename, root), innermost.lineno or 1)
            reason = getattr(error, "message", None) or error
            raise Problems.at(place, f"{type(error).__name__}: {reason}") from None
        if isinstance(error, jinja2.TemplateNotFound):
            raise SiteGenError(f"a page asks for the template {error.name}, which does not exist") from None
        # Our own templates and code call the macros of `parts/`, which an old copy may lack.
        copies = sorted(layout.paths_under(root / layout.TEMPLATES / "parts"))
        if copies and isinstance(error, jinja2.UndefinedError | AttributeError | TypeError):
            message = f"{type(error).__name__}: {error}\n{OLD_COPY}"
            places = [Place(f"{layout.TEMPLATES}/parts/{path}") for path in copies]
            raise Problems(Problem(place, message) for place in places) from None
        raise

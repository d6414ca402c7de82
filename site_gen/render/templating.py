"""The Jinja templates. A file of the same name in the dictionary's `templates/` takes the place of ours."""

import inspect
import json
import os
import shlex
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property, partial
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

OLD_COPY_ADVICE = "if this file is a copy from another version of site-gen, delete it, or copy it again"


class Templates:
    """The Jinja environment of one language, with its filters, globals and translations."""

    def __init__(
        self, root: Path, language: Language, url: Callable[..., str], template_globals: Mapping[str, object]
    ) -> None:
        """`root` is the dictionary's folder, and `url` is the function that gives an address's URL."""
        dictionary_loader = FolderLoader(root / layout.TEMPLATES)
        our_loader = FolderLoader(TEMPLATES)
        # Our templates are also found under a prefix, so that a dictionary's `entry.html` can extend ours
        # with `{% extends "site-gen/entry.html" %}`.
        prefix_loader = jinja2.PrefixLoader({"site-gen": jinja2.FileSystemLoader(TEMPLATES)})
        loader = jinja2.ChoiceLoader([dictionary_loader, our_loader, prefix_loader])

        self.environment = PageEnvironment(loader, language.catalog, url)
        self.environment.bytecode_cache = compiled_templates("pages")
        self.environment.globals.update(template_globals, language=language)
        self.environment.filters.update(
            markdown=escaped_for_markdown, shell=shlex.quote, python=_python_literal
        )

    def render(self, name: str, **variables: object) -> str:
        """Return the text of the named template, which sees these variables and the `inline` macros."""
        template = self.environment.get_template(name)
        return template.render(variables, inline=self.inline)

    def macros(self, name: str) -> Any:
        """Return an object whose attributes are the macros and variables of a template."""
        return self.environment.get_template(name).module

    @cached_property
    def inline(self) -> Any:
        """An object with the macros for what stands inside prose, such as links, claims and values."""
        evidence_macros = vars(self.macros("parts/evidence.html"))
        prose_macros = vars(self.macros("parts/prose.html"))
        inline = SimpleNamespace(**(evidence_macros | prose_macros))
        inline.box_title = self.macros("parts/boxes.txt").title

        # The link to a term and its hover card are cached, since many pages have the same ones.
        inline.term = cache(inline.term)
        inline.preview = cache(inline.preview)
        inline.terms = partial(_links_to_terms, inline.term)
        return inline

    @cached_property
    def words(self) -> Any:
        """The macros of `parts/words.txt`, which give titles and other words that stand in no markup."""
        return self.macros("parts/words.txt")


def _links_to_terms(render_link: Callable[[str, Markup], Markup], terms: Iterable[Any]) -> Markup:
    """Return a link to each term, with commas between them."""
    links = [render_link(term.key, term.name.html) for term in terms]
    return Markup(", ".join(links))


def _python_literal(text: str) -> str:
    """Return a text as a Python string literal in double quotes, which JSON's syntax also is."""
    return json.dumps(text, ensure_ascii=False)


def compiled_templates(environment_name: str) -> jinja2.BytecodeCache:
    """Return the disk cache for the bytecode of the named Jinja environment. All dictionaries share it."""
    # Compiled templates depend on Jinja's version, and on the settings in `PageEnvironment`'s module.
    settings_hash = stat_hash(inspect.getfile(PageEnvironment))
    disk_cache = DiskCache(user_cache() / "templates", cache_version=jinja2.__version__ + settings_hash)

    # Each environment needs its own prefix, because Jinja's key leaves out settings such as autoescaping.
    prefix = f"{environment_name}/"
    # Despite its name, `MemcachedBytecodeCache` works with any object that has `get` and `set`.
    return jinja2.MemcachedBytecodeCache(disk_cache, prefix=prefix)


class FolderLoader(jinja2.FileSystemLoader):
    """A template loader that accepts a byte order mark, and reports a file that is not UTF-8."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, encoding="utf-8-sig")

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        """Load a template as Jinja does, but raise a problem if its file is not UTF-8."""
        try:
            return super().get_source(environment, template)
        except UnicodeDecodeError:
            folder = self.searchpath[0]  # This loader searches only one folder.
            place = Place(f"{Path(folder).name}/{template}")
            raise Problems.at(place, NOT_UTF8) from None


@contextmanager
def template_errors_as_problems(root: Path, other_template_folders: Collection[Path] = ()) -> Iterator[None]:
    """Re-raise an error that one of the dictionary's own templates causes as `Problems`, with its place.

    Those templates lie in `templates/` and in `other_template_folders`.
    """
    try:
        yield
    except Exception as error:
        template_frame = _innermost_frame_in(error, [root / layout.TEMPLATES, *other_template_folders])
        has_own_message = isinstance(error, SiteGenError)
        if template_frame and not has_own_message:
            raise _error_at_template_line(error, template_frame, root) from None
        if isinstance(error, jinja2.TemplateNotFound):
            raise SiteGenError(f"a page asks for the template {error.name}, which does not exist") from None
        problems = _problems_of_outdated_parts(error, root)
        if problems:
            raise Problems(problems) from None
        raise


def _error_at_template_line(error: Exception, template_frame: traceback.FrameSummary, root: Path) -> Problems:
    """Return an exception that reports `error` at the line of the template that caused it."""
    path = os.path.relpath(template_frame.filename, root)
    line = template_frame.lineno or 1  # A frame's line may be unknown.
    # A Jinja error's `message` is its text without the place, which the problem names anyway.
    reason = getattr(error, "message", None) or error
    return Problems.at(Place(path, line), f"{type(error).__name__}: {reason}")


def _innermost_frame_in(error: Exception, folders: list[Path]) -> traceback.FrameSummary | None:
    """Return the last frame of an error's traceback whose file lies in one of the folders, or None."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename)
        if any(file.is_relative_to(folder) for folder in folders):
            return frame
    return None


def _problems_of_outdated_parts(error: Exception, root: Path) -> list[Problem]:
    """Return a problem for each file in the dictionary's `templates/parts/`, if `error` may be about a macro.

    Such a file may be a copy from an older site-gen, and lack a macro that we now call.
    """
    may_be_about_a_macro = isinstance(error, jinja2.UndefinedError | AttributeError | TypeError)
    if not may_be_about_a_macro:
        return []
    paths = sorted(layout.paths_under(root / layout.TEMPLATES / "parts"))
    message = f"{type(error).__name__}: {error}\n{OLD_COPY_ADVICE}"
    return [Problem(Place(f"{layout.TEMPLATES}/parts/{path}"), message) for path in paths]

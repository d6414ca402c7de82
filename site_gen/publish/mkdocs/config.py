"""Loads the configuration and runs MkDocs for our own commands, and reports its errors as problems."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException

from site_gen import layout
from site_gen.problems import Place, Problem, Problems
from site_gen.publish.mkdocs.frames import Frames
from site_gen.publish.mkdocs.options import place_of, root_of, settings_from
from site_gen.publish.mkdocs.plugin import SiteGenPlugin, require_usable
from site_gen.publish.mkdocs.theme import own_template_folders
from site_gen.render.model import Settings
from site_gen.render.site import Site
from site_gen.render.templating import template_errors_as_problems

os.environ.update(NO_MKDOCS_2_WARNING="1", DISABLE_MKDOCS_2_WARNING="true")  # We require MkDocs 1 anyway.

MAX_LOG_RECORDS = 10**6  # A `BufferingHandler` throws its records away when it has this many.
QUOTED_OPTION = re.compile(r"'(\w+)[':]")  # For example, `'theme'` in "Config value 'theme': ...".
YAML_LINE_NUMBER = re.compile(r", line (\d+)")  # For example, `, line 7` in 'in "mkdocs.yml", line 7'.


def load(root: Path, **overrides: Any) -> tuple[MkDocsConfig, SiteGenPlugin]:
    """Return MkDocs's configuration and our plugin in it. `overrides` replace settings of mkdocs.yml."""
    with mkdocs_errors_as_problems(root), chdir(root):
        config = load_config(str(root / layout.CONFIG), **overrides)
        plugin = config.plugins.get("site-gen")
        if not isinstance(plugin, SiteGenPlugin):
            message = "this is no dictionary yet; add '- site-gen' to 'plugins'"
            raise Problems.at(Place(layout.CONFIG), message)
        require_usable(config, plugin.config.demos_dir)
    return config, plugin


def load_for_deploy(root: Path) -> MkDocsConfig:
    """Return MkDocs's configuration without the dictionary's theme, hooks, plugins and Markdown extensions.

    A process that holds a token should not run their code, and may not have them installed.
    """
    with mkdocs_errors_as_problems(root), chdir(root):
        file = str(root / layout.CONFIG)
        return load_config(file, theme="mkdocs", hooks=[], plugins=[], markdown_extensions=[])


def settings_in(root: Path) -> Settings:
    """Return a dictionary's settings. No hook is imported, since hooks matter only to the theme."""
    config, plugin = load(root, hooks=[])
    return settings_from(config, plugin.config)


def build_frames(site: Site, config: MkDocsConfig, plugin: SiteGenPlugin) -> Frames:
    """Have MkDocs build the frames and the pages of docs/ in a temporary folder, and return them."""
    root = root_of(config)
    temporary_folder = TemporaryDirectory(prefix="site-gen-")
    config.site_dir = temporary_folder.name
    plugin.site = site
    plugin.is_run_by_site_gen = True

    with (
        template_errors_as_problems(root, own_template_folders(config)),
        mkdocs_errors_as_problems(root),
        chdir(root),  # Extensions such as pymdownx.snippets look for their files in the working folder.
    ):
        config.plugins.on_startup(command="build", dirty=False)
        mkdocs_build(config)
        config.plugins.on_shutdown()

    # This reference keeps the folder from being deleted while the frames are in use.
    plugin.frames.temporary_folder = temporary_folder
    return plugin.frames


@contextmanager
def mkdocs_errors_as_problems(root: Path) -> Iterator[None]:
    """Turn an MkDocs exception in the `with` block into `Problems` with the logged messages.

    MkDocs logs what is wrong, and then raises an error that says only that it stopped.
    """
    logger = logging.getLogger("mkdocs")
    collector = BufferingHandler(capacity=MAX_LOG_RECORDS)
    collector.setLevel(logging.WARNING)
    logger.addHandler(collector)
    try:
        yield
    except MkDocsException as error:
        messages = [record.getMessage() for record in collector.buffer]
        if not messages:
            messages = [error.message]
        raise Problems(_as_problem(message, root) for message in messages) from None
    finally:
        logger.removeHandler(collector)

    # Without an exception, the collected records are mere warnings, and are passed on to the ordinary log.
    for record in collector.buffer:
        logger.handle(record)


def _as_problem(message: str, root: Path) -> Problem:
    """Return a message of MkDocs as a problem, at the last line of mkdocs.yml that the message refers to."""
    places = [place_of(option, root) for option in QUOTED_OPTION.findall(message)]
    line_numbers = YAML_LINE_NUMBER.findall(message)
    if line_numbers:
        places.append(Place(layout.CONFIG, int(line_numbers[-1])))
    # Of nested options, such as 'plugins' and one within it, the more specific stands later in the file.
    last_place = max(places, default=Place(layout.CONFIG))

    with_relative_paths = message.replace(f"{root}/", "")
    return Problem(last_place, with_relative_paths + _advice_for(message))


def _advice_for(message: str) -> str:
    """Return the advice to append to MkDocs's message about a common slip in mkdocs.yml, or else ""."""
    if "mapping values are not allowed" in message:
        return "; if this is an option of the line above, end that line with a colon"
    if "Invalid Plugins" in message:
        return "; indent a plugin's options four spaces past its dash"
    return ""

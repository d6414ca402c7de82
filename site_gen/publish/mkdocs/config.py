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
from site_gen.publish.mkdocs.theme import own_folders
from site_gen.render.model import Settings
from site_gen.render.site import Site
from site_gen.render.templating import template_errors_as_problems

os.environ.update(NO_MKDOCS_2_WARNING="1", DISABLE_MKDOCS_2_WARNING="true")  # We require MkDocs 1 anyway.


def load(root: Path, **overrides: Any) -> tuple[MkDocsConfig, SiteGenPlugin]:
    """Return MkDocs's configuration and our plugin in it. `overrides` replace settings of mkdocs.yml."""
    with mkdocs_errors_as_problems(root), chdir(root):
        config = load_config(str(root / layout.CONFIG), **overrides)
        plugin = config.plugins.get("site-gen")
        if not isinstance(plugin, SiteGenPlugin):
            raise Problems.at(
                Place(layout.CONFIG), "this is no dictionary yet; add '- site-gen' to 'plugins'"
            )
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
    temporary = TemporaryDirectory(prefix="site-gen-")
    config.site_dir = temporary.name
    plugin.site = site
    plugin.is_run_by_site_gen = True
    # Extensions such as pymdownx.snippets look for their files in the working folder.
    with template_errors_as_problems(root, own_folders(config)), mkdocs_errors_as_problems(root), chdir(root):
        config.plugins.on_startup(command="build", dirty=False)
        mkdocs_build(config)
        config.plugins.on_shutdown()
    plugin.frames.temporary_folder = temporary
    return plugin.frames


@contextmanager
def mkdocs_errors_as_problems(root: Path) -> Iterator[None]:
    """Turn an MkDocs exception in the `with` block into `Problems` with the logged messages.

    MkDocs logs what is wrong, and then raises an error that says only that it stopped.
    """
    logger = logging.getLogger("mkdocs")
    logged = BufferingHandler(capacity=10**6)
    logged.setLevel(logging.WARNING)
    logger.addHandler(logged)
    try:
        yield
    except MkDocsException as error:
        messages = [record.getMessage() for record in logged.buffer] or [error.message]
        raise Problems(_problem(message, root) for message in messages) from None
    finally:
        logger.removeHandler(logged)
    for record in logged.buffer:
        logger.handle(record)


def _problem(message: str, root: Path) -> Problem:
    """Return a message of MkDocs as a problem, at the line of mkdocs.yml that it names or quotes from."""
    places = [place_of(option, root) for option in re.findall(r"'(\w+)[':]", message)]
    if line_numbers := re.findall(r", line (\d+)", message):
        places.append(Place(layout.CONFIG, int(line_numbers[-1])))
    fix = ""
    if "mapping values are not allowed" in message:
        fix = "; if this is an option of the line above, end that line with a colon"
    elif "Invalid Plugins" in message:
        fix = "; indent a plugin's options four spaces past its dash"
    last_place = max(places, default=Place(layout.CONFIG))
    with_relative_paths = message.replace(f"{root}/", "")
    return Problem(last_place, with_relative_paths + fix)

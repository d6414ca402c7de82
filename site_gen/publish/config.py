"""Loads `mkdocs.yml` for our own commands, with MkDocs's complaints as problems."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path

from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException

from site_gen import layout
from site_gen.limits import Limits
from site_gen.problems import Place, Problem, Problems
from site_gen.publish.options import root_of
from site_gen.publish.plugin import SiteGenPlugin, require_fit
from site_gen.read.files import decoded

os.environ.update(NO_MKDOCS_2_WARNING="1", DISABLE_MKDOCS_2_WARNING="true")  # we require MkDocs 1


def load(root: Path, site_url: str | None = None) -> tuple[MkDocsConfig, SiteGenPlugin]:
    with explained(root):
        config = load_config(str(root / layout.CONFIG), site_url=site_url)
        plugin = config.plugins.get("site-gen")
        if not isinstance(plugin, SiteGenPlugin):
            raise Problems.at(
                Place(layout.CONFIG), "this is no dictionary yet; add '- site-gen' to 'plugins'"
            )
        require_fit(config)
    return config, plugin


def limits_in(root: Path) -> Limits:
    return load(root)[1].config.limits()


def is_self_contained(config: MkDocsConfig) -> bool:
    """Whether we know all that the site depends on. Other plugins and includes may read anything."""
    text = _text(root_of(config))
    return list(config.plugins) == ["site-gen"] and not re.search("!ENV|INHERIT|snippets|include|b64", text)


@contextmanager
def explained(root: Path) -> Iterator[None]:
    """MkDocs logs what is wrong, and then raises an error that says only that it stopped."""
    logger, logged = logging.getLogger("mkdocs"), BufferingHandler(capacity=10**6)
    logged.setLevel(logging.WARNING)
    logger.addHandler(logged)
    try:
        yield
    except MkDocsException as error:
        messages = [record.getMessage() for record in logged.buffer] or [error.message]
        raise Problems(
            Problem(_place(message, root), message.replace(f"{root}/", "")) for message in messages
        ) from None
    finally:
        logger.removeHandler(logged)
    for record in logged.buffer:
        logger.handle(record)


def _place(message: str, root: Path) -> Place:
    """The line that the message gives, or that has the last option which it quotes."""
    if numbers := re.findall(r", line (\d+)", message):
        return Place(layout.CONFIG, int(numbers[-1]))
    text = _text(root)
    for name in reversed(re.findall(r"'(\w+)[':]", message)):
        if match := re.search(rf"\b{name}:", text):
            return Place(layout.CONFIG, text.count("\n", 0, match.start()) + 1)
    return Place(layout.CONFIG)


def _text(root: Path) -> str:
    return decoded((root / layout.CONFIG).read_bytes(), layout.CONFIG)

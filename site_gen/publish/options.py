"""site-gen's options in `mkdocs.yml`, and what the earlier steps need to know of that file."""

import math
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mkdocs.config import base
from mkdocs.config import config_options as option
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File

from site_gen.git import github_repository, remote_url
from site_gen.limits import Limits
from site_gen.problems import suggestion
from site_gen.read.files import decoded
from site_gen.render import addresses
from site_gen.render.model import Document, Settings


class Amount(option.OptionallyRequired[float]):
    def run_validation(self, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < math.inf:
            raise base.ValidationError("should be a number above 0, without a unit")
        return float(value)


class Options(base.Config):
    license = option.Optional(option.Type(str))
    featured = option.Optional(option.Type(str))
    timeout = Amount(Limits.timeout)
    memory_gib = Amount(Limits.memory_gib)
    output_mb = Amount(Limits.output_mb)
    files_mb = Amount(Limits.files_mb)

    def validate(self) -> tuple[Any, Any]:
        """MkDocs only warns of an unknown option, so a mistyped limit would not hold."""
        errors, _ = super().validate()
        known = [name for name, _ in self._schema]
        for name in self.keys() - known:
            fix = suggestion(str(name), known, f"use {', '.join(known)}")
            errors.append((name, base.ValidationError(f"unknown option{fix}")))
        return errors, []

    def limits(self) -> Limits:
        return Limits(**{name: float(self[name]) for name in asdict(Limits())})


def root_of(config: MkDocsConfig) -> Path:
    return Path(config.config_file_path).parent.resolve()


def settings_from(config: MkDocsConfig, options: Options, documents: list[File]) -> Settings:
    repository = github_repository(config.repo_url or remote_url(root_of(config), config.remote_name))
    colab = f"https://colab.research.google.com/github/{repository}/blob/{config.remote_branch}/"
    texts = {file: _markdown_of(file, config) for file in documents}
    return Settings(
        name=config.site_name,
        description=config.site_description,
        author=config.site_author,
        license=options.license,
        url=config.site_url or None,
        colab_url=colab if repository else None,
        featured=options.featured,
        has_introduction=any(file.dest_uri == addresses.HOME for file in documents),
        documents=tuple(
            Document(file.url, text) for file, text in texts.items() if file.dest_uri != addresses.HOME
        ),
    )


def _markdown_of(file: File, config: MkDocsConfig) -> str:
    return decoded(file.content_bytes, os.path.relpath(file.abs_src_path or "", root_of(config)))

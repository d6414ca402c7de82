"""Imports small LaTeX sources into a scratch dictionary."""

from dataclasses import dataclass, field
from pathlib import Path
from textwrap import dedent

import pytest
import yaml

from site_gen.latex.importer import import_latex
from site_gen.latex.pictures.engine import is_installed
from site_gen.read.dictionary import read_dictionary
from site_gen.read.import_record import read_records, reasons_to_import
from site_gen.read.model import DemoDefaults

needs_tex = pytest.mark.skipif(not is_installed(), reason="latex and dvisvgm are not installed")

OTHERS = r"""
\newglossaryentry{leaf}{name={leaf}, plural={leaves}, description={Green.}}
\newglossaryentry{root cap}{name={root cap (RC)}, text={RC}, description={A tip.}}
\newacronym{par}{PAR}{photosynthetically active radiation}
"""


def term(key, description, more=""):
    return f"\\newglossaryentry{{{key}}}{{name={{{key}}}, {more} description={{{description}}}}}\n"


@dataclass
class Import:
    folder: Path
    problems: list[str] = field(default_factory=list)
    summary: str = ""
    progress: list[tuple] = field(default_factory=list)

    def __post_init__(self):
        if not (self.folder / "book/mkdocs.yml").exists():
            (self.folder / "book/docs").mkdir(parents=True, exist_ok=True)
            self.write("book/mkdocs.yml", "{site_name: Book, theme: material, plugins: [site-gen]}")

    @property
    def entries(self):
        return self.folder / "book/entries"

    def write(self, path, content):
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(dedent(content).encode() if isinstance(content, str) else content)
        return file

    @property
    def root(self):
        return self.entries.parent

    def edit(self, path, old, new):
        file = self.folder / path
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    def run(self, latex, name="main.tex", **options):
        return self.again(self.write(f"tex/{name}", latex), **options)

    def again(self, *files, **options):
        """Import, and check that the result would build."""
        self.root.mkdir(exist_ok=True)
        self.progress = []
        report = import_latex(self.root, files, lambda *step: self.progress.append(step), **options)
        self.problems = [str(problem).removeprefix(f"{self.folder}/tex/") for problem in report.problems]
        self.summary = "\n".join(report.summary)
        self.dictionary, faults = read_dictionary(self.root, DemoDefaults())
        assert faults == []
        return self

    def drift(self):
        return [str(problem) for problem in reasons_to_import(self.root, read_records(self.root))]

    def entry(self, key):
        return yaml.safe_load((self.entries / f"{key}.yaml").read_text())

    def text(self, key):
        return self.entry(key)["description"].strip()

    def convert(self, description, preamble=""):
        return self.run(term("plant", description) + preamble + OTHERS).text("plant")

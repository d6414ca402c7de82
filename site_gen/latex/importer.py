"""The import from start to end: scan, convert, draw, write, and check that the result builds."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from site_gen import layout
from site_gen.console import Progress
from site_gen.latex import entries
from site_gen.latex.bibtex import Bibliography
from site_gen.latex.destination import Destination
from site_gen.latex.entries import Entry
from site_gen.latex.glossary import Glossary
from site_gen.latex.keys import assign_keys
from site_gen.latex.pictures.engine import INSTALL
from site_gen.latex.pictures.studio import Studio
from site_gen.latex.scanner import scan
from site_gen.problems import Problem, SiteGenError, counted


@dataclass(frozen=True)
class Report:
    problems: list[Problem]  # the sources' faults, and what stayed unconverted
    summary: list[str]


def import_latex(root: Path, sources: Sequence[Path], progress: Progress) -> Report:
    for source in sources:
        if not source.is_file():
            raise SiteGenError(f"there is no file {source}")
    problems: list[Problem] = []
    document = scan(sources, problems)
    if not document.terms:
        message = r"the sources define no entry with \newglossaryentry, \longnewglossaryentry or \newacronym"
        raise SiteGenError("\n".join([*map(str, problems), message]))

    destination = Destination(root)
    bibliography = Bibliography(document)
    keys = assign_keys(document.terms.values(), problems)
    glossary = Glossary(
        document,
        keys=destination.keys | keys,
        formulas=destination.formulas(document.macros, keys.values()),
        works=bibliography.keys | destination.works,
    )
    studio = Studio(glossary, destination.ledger, problems)
    try:
        # As in LaTeX, each run learns what the next one needs: first the pictures, then their numbers.
        survey = _convert_all(glossary)
        studio.make({art: place for entry in survey for art, place in entry.draft.artwork.items()}, progress)
        glossary.figures = studio.figures
        _convert_all(glossary)
        converted = _convert_all(glossary)

        cited = {key for entry in converted for key in entry.draft.cited}
        records = {key: bibliography.record(key) for key in sorted(cited & bibliography.keys)}
        problems += destination.write(converted, glossary.formulas.exported, records)
    finally:
        destination.ledger.save()
    problems += bibliography.problems(cited)
    problems += (problem for entry in converted for problem in entry.draft.problems)
    return Report(sorted(set(problems)), _summary(converted, len(records), studio, destination))


def _convert_all(glossary: Glossary) -> list[Entry]:
    converted = [entries.convert(term, glossary) for term in glossary.document.terms.values()]
    glossary.targets = {}
    for entry in converted:
        for label, target in entry.draft.targets.items():
            glossary.targets.setdefault(label, {})[entry.key] = target
    return converted


def _summary(converted: list[Entry], works: int, studio: Studio, destination: Destination) -> list[str]:
    drafts = [entry.draft for entry in converted]
    typeset = sum(len(draft.formulas) for draft in drafts)
    formulas = typeset + sum(draft.failed_formulas for draft in drafts)
    artwork = [art for draft in drafts for art in draft.artwork]
    arrived = sum(art in studio.figures for art in artwork)
    ledger = destination.ledger
    entry_count = counted(len(converted), "entry", "entries")
    return [
        f"Imported {entry_count}, with {typeset:,} of {counted(formulas, 'formula')} typeset, "
        f"{arrived:,} of {counted(len(artwork), 'picture')} and {counted(works, 'cited work')}.",
        f"Wrote {counted(len(ledger.changed), 'file')} in {layout.ENTRIES}/.",
        *(f"Left {path} as it is, since someone wrote or edited it." for path in sorted(set(ledger.left))),
        *([INSTALL] if studio.lacked_tex else []),
    ]

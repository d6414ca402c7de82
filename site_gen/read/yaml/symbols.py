"""`symbols.yaml`: the list of symbols, by topic."""

from collections.abc import Iterator
from dataclasses import dataclass

from site_gen.problems import Place, Problem, Problems
from site_gen.read.prose.parsed import Prose, label
from site_gen.read.yaml import loader, specs


@dataclass(frozen=True)
class Symbol:
    """One row of the list of symbols."""

    topic: Prose | None
    symbol: Prose
    meaning: Prose

    def texts(self) -> Iterator[Prose]:
        yield from filter(None, [self.topic, self.symbol, self.meaning])


def parse_symbols(path: str, source: str, _: None) -> tuple[Symbol, ...]:
    """Return the symbols in symbols.yaml. The unused argument is one that `Folder.parsed` passes."""
    topics = loader.load(path, source) or []
    if not isinstance(topics, list) or not all(isinstance(topic, dict) and topic for topic in topics):
        raise Problems.at(Place(path), "this file is a list of topics; start each with '- topic: …'")
    symbols: list[Symbol] = []
    problems: list[Problem] = []
    for fields in topics:
        assert isinstance(fields, dict)
        try:
            spec = specs.SymbolTopicSpec.read(fields, next(iter(fields)).place)
        except Problems as found:
            problems += found.problems
        else:
            topic = label(spec.topic) if spec.topic else None
            symbols += (Symbol(topic, label(row.symbol), Prose(row.meaning)) for row in spec.symbols)
    if problems:
        raise Problems(problems)
    return tuple(symbols)

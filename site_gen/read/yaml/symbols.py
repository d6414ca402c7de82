"""`symbols.yaml`: the list of symbols, by topic."""

from collections.abc import Iterator
from dataclasses import dataclass

from site_gen.problems import Place, Problem, Problems
from site_gen.read.prose.parsed import Prose, parse_label
from site_gen.read.yaml import loader, specs


@dataclass(frozen=True)
class Symbol:
    """One row of the list of symbols."""

    topic: Prose | None
    symbol: Prose
    meaning: Prose

    def texts(self) -> Iterator[Prose]:
        """Yield the topic, if there is one, the symbol and its meaning."""
        if self.topic:
            yield self.topic
        yield self.symbol
        yield self.meaning


def parse_symbols(path: str, source: str, _: None) -> tuple[Symbol, ...]:
    """Return the symbols in symbols.yaml. The unused argument is one that `Folder.parse_file` passes."""
    topics = loader.load(path, source) or []
    if not _is_list_of_mappings(topics):
        raise Problems.at(Place(path), "this file is a list of topics; start each with '- topic: …'")

    symbols: list[Symbol] = []
    problems: list[Problem] = []
    for topic_fields in topics:
        assert isinstance(topic_fields, dict)
        first_field_name = next(iter(topic_fields))
        try:
            spec = specs.SymbolTopicSpec.read(topic_fields, first_field_name.place)
        except Problems as error:
            problems += error.problems
            continue
        topic = parse_label(spec.topic) if spec.topic else None
        for row in spec.symbols:
            symbols.append(Symbol(topic, parse_label(row.symbol), Prose(row.meaning)))
    if problems:
        raise Problems(problems)
    return tuple(symbols)


def _is_list_of_mappings(data: loader.Data) -> bool:
    """Return whether a YAML value is a list in which every item is a mapping with at least one field."""
    if not isinstance(data, list):
        return False
    return all(isinstance(item, dict) and len(item) > 0 for item in data)

"""`symbols.yaml`: the list of symbols, by topic."""

from collections.abc import Iterator
from dataclasses import dataclass

from site_gen.problems import Place, Problem, Problems
from site_gen.read.prose.parsed import Prose, parse_label
from site_gen.read.yaml import loader, specs
from site_gen.read.yaml.text import Data, Text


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


def parse_symbols(path: str, source: str, _argument: None) -> tuple[Symbol, ...]:
    """Return the symbols in symbols.yaml. `Folder.parse_file` passes `_argument` to every parser."""
    topics = loader.load(path, source) or []
    if not _is_list_of_mappings(topics):
        raise Problems.at(Place(path), "this file is a list of topics; start each with '- topic: …'")

    symbols: list[Symbol] = []
    problems: list[Problem] = []
    for topic_fields in topics:
        assert isinstance(topic_fields, dict)
        try:
            topic_spec = _read_topic(topic_fields)
        except Problems as error:
            problems += error.problems
        else:
            symbols += _symbols_in(topic_spec)
    if problems:
        raise Problems(problems)
    return tuple(symbols)


def _read_topic(fields: dict[Text, Data]) -> specs.SymbolTopicSpec:
    """Return the validated fields of one topic, or raise `Problems`."""
    # A mapping has no place of its own, so a missing field is reported at the first field's name.
    first_field_name = next(iter(fields))
    return specs.SymbolTopicSpec.read(fields, first_field_name.place)


def _symbols_in(topic_spec: specs.SymbolTopicSpec) -> list[Symbol]:
    """Return the symbols that are listed under one topic."""
    topic = parse_label(topic_spec.topic) if topic_spec.topic else None
    return [Symbol(topic, parse_label(row.symbol), Prose(row.meaning)) for row in topic_spec.symbols]


def _is_list_of_mappings(data: Data) -> bool:
    """Return whether a YAML value is a list in which every item is a mapping with at least one field."""
    if not isinstance(data, list):
        return False
    return all(isinstance(item, dict) and len(item) > 0 for item in data)

"""`macros.tex`, `references.bib` and `symbols.yaml`, which an import shares with people and other imports."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from site_gen.latex.convert.symbol_list import ImportedSymbol
from site_gen.latex.merge.entry_file import block, field
from site_gen.latex.merge.items import Item, SharedFile, yaml_items
from site_gen.latex.merge.writer import ImportWriter
from site_gen.problems import Place, Problems
from site_gen.read.yaml import loader
from site_gen.read.yaml.text import Text
from site_gen.tex.macros import COMMENT, DEFINITION, Macro, definition_at, group_end

RECORD_KEY = re.compile(r"\s*@\s*(?!(?:string|comment|preamble)\b)\w+\s*[{(]\s*([^\s,]+)\s*,", re.I)
REST_OF_LINE = re.compile(r"[ \t]*(?P<comment>%.*\n)|[ \t]*\n|")


class SymbolTopic(NamedTuple):
    """A topic of symbols.yaml, and its symbols, whose offsets are counted from the topic's start."""

    item: Item
    symbols: dict[str, Item]


def merge_macros(file: SharedFile, macros: Iterable[Macro], in_use: Collection[str]) -> None:
    """Merge macros into `macros.tex`. A macro that has left the sources stays if it is `in_use`."""
    # Comments become spaces, so that an offset in `tex` is also one in the file's text.
    tex = COMMENT.sub(lambda found: found[1] or " " * len(found[0]), file.text)
    present = {}
    end = 0
    while head := DEFINITION.search(tex, end):
        definition = definition_at(tex, head.start(), Place(file.path))
        if not definition:
            end = head.end()
            continue
        macro, end = definition
        rest = REST_OF_LINE.match(file.text, end)
        assert rest, "the pattern also matches an empty text"
        text = file.text[head.start() : rest.end()]
        present[macro.name] = Item(text, macro.definition, head.start(), rest["comment"] or "")
    imported = {macro.name: Item(f"{macro.definition}\n", macro.definition) for macro in macros}
    _merge(file, present, imported, _owned(file) - set(in_use))


def merge_records(file: SharedFile, cited: Mapping[str, str]) -> None:
    """Merge the cited BibTeX records into `references.bib`. No record is ever removed."""
    present: dict[str, Item] = {}
    for found in re.finditer(r"^[ \t]*@", file.text, re.M):
        if head := RECORD_KEY.match(file.text, found.start()):
            end = group_end(file.text, found.start()) or head.end()
            record = file.text[found.start() : end]
            following = file.text[end : end + 2]
            line_breaks = re.sub(r"[^\n].*", "", following, flags=re.S)
            key = head[1].lower()
            present.setdefault(key, Item(record + line_breaks, record, found.start()))
    imported = {key: Item(f"{record}\n\n", record) for key, record in cited.items()}
    _merge(file, present, imported, removable=())


def _merge(
    file: SharedFile, present: Mapping[str, Item], imported: Mapping[str, Item], removable: Collection[str]
) -> None:
    """Merge the imported items and save the file, leaving alone every item that no import wrote."""
    not_imported = present.keys() - file.writer.items(file.name).keys()
    differing = [key for key in imported if key in not_imported and imported[key].value != present[key].value]
    if differing:
        file.writer.leave(f"{file.path} ({', '.join(differing)})")
    imported = {key: item for key, item in imported.items() if key not in not_imported}
    present = {key: item for key, item in present.items() if key not in not_imported}
    file.merge(present, imported, removable, required=imported)
    file.writer.owns |= {f"{file.name}#{key}" for key in imported}
    file.save()


def _owned(file: SharedFile) -> set[str]:
    """Return the keys of the file's items that this import wrote the last time."""
    return {name.partition("#")[2] for name in file.writer.owned if name.startswith(f"{file.name}#")}


def merge_symbols(writer: ImportWriter, path: str, symbols: Sequence[ImportedSymbol]) -> None:
    """Merge symbols into `symbols.yaml`: first within each topic that both sides have, then whole topics."""
    file = SharedFile.read(writer, path)
    if not symbols and not _owned(file):
        return
    first_symbol = re.search(r"^( *)- +(?:symbol|meaning):", file.text, re.M)
    margin = first_symbol[1] if first_symbol else "    "
    text = _symbols_yaml(symbols, margin)
    if _owned(file) and writer.is_untouched(path):
        if file.text == text:
            writer.owns |= {f"{path}#{topic}" for topic in _owned(file)}
            return
        file.text = text
    imported = _topics(path, text)
    for name, topic in imported.items():
        _merge_topic(file, name, topic)
    present_items = {name: topic.item for name, topic in _topics(path, file.text).items()}
    imported_items = {name: topic.item for name, topic in imported.items()}
    file.merge(present_items, imported_items, _owned(file))
    writer.note(path, text.encode())
    writer.owns |= {f"{path}#{name}" for name in imported}
    file.save()


def _merge_topic(file: SharedFile, name: str, imported: SymbolTopic) -> None:
    """Merge the symbols of one topic. For a topic that the file lacks, only record their hashes."""
    present = _topics(file.path, file.text).get(name)
    item, symbols = present or imported
    first_line = 1 + file.text.count("\n", 0, item.start)
    part = SharedFile(file.writer, file.path, f"{file.path}#{name}", item.text, first_line)
    part.merge(symbols, imported.symbols, removable=file.writer.items(part.name))
    if present:
        file.text = file.text[: item.start] + part.text + file.text[item.end :]
        file.writer.note(file.path, imported.item.value.encode(), name)


def _symbols_yaml(symbols: Sequence[ImportedSymbol], margin: str) -> str:
    text = ""
    for topic in dict.fromkeys(symbol.topic for symbol in symbols):
        text += _list_item(field("topic", topic) + "symbols:\n", "")
        for symbol in symbols:
            if symbol.topic == topic:
                text += _list_item(field("symbol", symbol.symbol) + block("meaning", symbol.meaning), margin)
    return text


def _list_item(text: str, margin: str) -> str:
    """Return YAML text as a list item that is indented by `margin`."""
    return f"{margin}- " + re.sub(r"\n(?=.)", f"\n{margin}  ", text)


def _topics(path: str, text: str) -> dict[str, SymbolTopic]:
    """Return the topics in the text of a symbols.yaml, keyed by name."""
    topics = {}
    for name, item in _listed(path, text, "topic", margin="").items():
        symbols = {}
        if opening := re.search(r"^[- ] symbols:", item.text, flags=re.M):
            rest = item.text[opening.end() :]
            before_next_field = re.split(r"^  \w", rest, flags=re.M)[0]
            for key, symbol in _listed(path, before_next_field, "symbol", margin=" +").items():
                symbols[key] = replace(symbol, start=opening.end() + symbol.start)
        topics[name] = SymbolTopic(item, symbols)
    return topics


def _listed(path: str, text: str, name: str, margin: str) -> dict[str, Item]:
    """Return the items of a YAML list, keyed by their field `name`. A repeated key gets a prime (′).

    `margin` is a regular expression for the indentation of the dashes.
    """
    data = loader.load(path, text) or []
    dashes = list(re.finditer(rf"^(?P<indent>{margin})-\s", text, re.M))
    # A dash that is indented otherwise than the first one starts no item of this list.
    item_starts = [dash.start() for dash in dashes if dash["indent"] == dashes[0]["indent"]]
    lines = [1 + text.count("\n", 0, start) for start in item_starts]
    if not isinstance(data, list) or len(data) != len(lines):
        raise Problems.at(
            Place(path), "an import can add here only if each topic and symbol starts a line with -"
        )
    items: dict[str, Item] = {}
    for fields, item in zip(data, yaml_items(text, lines, data), strict=True):
        key = str(fields.get(Text(name), "")) if isinstance(fields, dict) else ""
        while not key or key in items:
            key += "′"
        items[key] = item
    return items

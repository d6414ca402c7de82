"""`macros.tex`, `references.bib` and `symbols.yaml`, which an import shares with people and other imports."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from site_gen.latex.convert.symbol_list import ImportedSymbol
from site_gen.latex.merge.entry_file import field_yaml, literal_block_yaml
from site_gen.latex.merge.items import Item, SharedFile, yaml_items
from site_gen.latex.merge.writer import ImportWriter
from site_gen.problems import Place, Problems
from site_gen.read.yaml import loader
from site_gen.tex.macros import COMMENT_OR_ESCAPE, DEFINITION, Macro, definition_at, group_end

# This matches the "@" of a line such as "  @book{smith2020,", with its indentation.
AT_SIGN_STARTING_LINE = re.compile(r"^[ \t]*@", re.M)
# This matches the start of a BibTeX record that has a key, such as "@book{smith2020,".
RECORD_HEAD = re.compile(r"\s*@\s*(?!(?:string|comment|preamble)\b)\w+\s*[{(]\s*(?P<key>[^\s,]+)\s*,", re.I)
# This matches the rest of a line if it is blank or a comment, such as "  % the reals\n", and else nothing.
REST_OF_LINE = re.compile(r"[ \t]*(?P<comment>%.*\n)|[ \t]*\n|")
# This matches the start of a symbol in symbols.yaml, such as "    - symbol:".
SYMBOL_START = re.compile(r"^(?P<indent> *)- +(?:symbol|meaning):", re.M)
# This matches "  symbols:" in a topic, or "- symbols:" if that is the topic's first field.
SYMBOLS_FIELD = re.compile(r"^[- ] symbols:", re.M)
# This matches the start of any later field of a topic, such as the "  t" of "  topic: Sets".
TOPIC_FIELD_START = re.compile(r"^  \w", re.M)
# This matches the line break in "a\nb", but none that comes before an empty line or the end.
BREAK_BEFORE_TEXT = re.compile(r"\n(?=.)")
DEFAULT_SYMBOL_INDENT = "    "
# In symbols.yaml, the dash of a topic starts its line, and the dash of a symbol follows some spaces.
TOPIC_INDENT_PATTERN = ""
SYMBOL_INDENT_PATTERN = " +"


class SymbolTopic(NamedTuple):
    """A topic of symbols.yaml, and its symbols, whose offsets are counted from the topic's start."""

    whole: Item  # This is the whole topic, including its symbols, as one item of the file.
    symbols: dict[str, Item]


def merge_macros(file: SharedFile, macros: Iterable[Macro], names_in_use: Collection[str]) -> None:
    """Merge macros into `macros.tex`. A macro that has left the sources stays if it is in use."""
    file_items = _macro_items(file)
    latex_items = {macro.name: Item(text=f"{macro.definition}\n", value=macro.definition) for macro in macros}
    removable_keys = _keys_from_last_import(file) - set(names_in_use)
    _merge_and_save(file, file_items, latex_items, removable_keys)


def _macro_items(file: SharedFile) -> dict[str, Item]:
    """Return an item for each definition in `macros.tex`, keyed by the macro's name."""
    # Comments become spaces, so that an offset in `tex` is also one in the file's text.
    tex = COMMENT_OR_ESCAPE.sub(_spaces_for_comment, file.text)
    items = {}
    search_from = 0
    while defining_command := DEFINITION.search(tex, search_from):
        start = defining_command.start()
        macro_and_end = definition_at(tex, start, Place(file.path))
        if macro_and_end:
            macro, end = macro_and_end
            items[macro.name] = _macro_item(macro, file.text, start, end)
            search_from = end
        else:  # A definition that cannot be read is skipped.
            search_from = defining_command.end()
    return items


def _macro_item(macro: Macro, file_text: str, start: int, end: int) -> Item:
    """Return the item for a macro that is defined between two offsets, with any comment that follows it."""
    rest_of_line = REST_OF_LINE.match(file_text, end)
    assert rest_of_line, "the pattern also matches an empty text"
    text = file_text[start : rest_of_line.end()]
    comment = rest_of_line["comment"] or ""
    return Item(text, value=macro.definition, start=start, comments=comment)


def _spaces_for_comment(comment_or_escape: re.Match[str]) -> str:
    r"""Return as many spaces as a TeX comment has characters. An escape such as `\%` stays as it is."""
    text = comment_or_escape.group()
    return " " * len(text) if text.startswith("%") else text


def merge_records(file: SharedFile, cited_records: Mapping[str, str]) -> None:
    """Merge BibTeX records, given by citation key, into `references.bib`. No record is ever removed."""
    file_items = _record_items(file.text)
    latex_items = {key: Item(text=f"{record}\n\n", value=record) for key, record in cited_records.items()}
    _merge_and_save(file, file_items, latex_items, removable_keys=())


def _record_items(bibtex: str) -> dict[str, Item]:
    """Return an item for each BibTeX record, keyed by its key in lower case. The first of a key wins."""
    items: dict[str, Item] = {}
    for at_sign in AT_SIGN_STARTING_LINE.finditer(bibtex):
        start = at_sign.start()
        head = RECORD_HEAD.match(bibtex, start)
        if not head:
            continue
        end = group_end(bibtex, start)  # This finds the first brace after the @, and the one that closes it.
        if end is None:  # The record has no closing brace.
            end = head.end()
        record = bibtex[start:end]

        # A merge compares an item's value, but replaces its text. The text thus takes in the line break and
        # the blank line after the record, which an imported record brings along too.
        text = record
        if bibtex.startswith("\n\n", end):
            text += "\n\n"
        elif bibtex.startswith("\n", end):
            text += "\n"
        items.setdefault(head["key"].lower(), Item(text, value=record, start=start))
    return items


def _merge_and_save(
    file: SharedFile,
    file_items: Mapping[str, Item],
    latex_items: Mapping[str, Item],
    removable_keys: Collection[str],
) -> None:
    """Merge LaTeX's items into the file and save it, leaving alone every item that no import wrote.

    `file_items` are the items that the file has now. One that has left the sources is deleted only if its key
    is among the `removable_keys`.
    """
    recorded_keys = file.writer.item_hashes(file.record_name).keys()
    handwritten_keys = file_items.keys() - recorded_keys
    _report_clashes(file, {key: file_items[key] for key in handwritten_keys}, latex_items)

    latex_items = {key: item for key, item in latex_items.items() if key not in handwritten_keys}
    file_items = {key: item for key, item in file_items.items() if key not in handwritten_keys}
    file.merge(file_items, latex_items, removable_keys, required_keys=latex_items.keys())
    _mark_as_owned(file, latex_items)
    file.save()


def _report_clashes(
    file: SharedFile, handwritten_items: Mapping[str, Item], latex_items: Mapping[str, Item]
) -> None:
    """Tell the user which handwritten items stay although LaTeX has another value for them."""
    clashing_keys = []
    for key, latex_item in latex_items.items():
        if key in handwritten_items and latex_item.value != handwritten_items[key].value:
            clashing_keys.append(key)
    if clashing_keys:
        file.writer.report_not_overwritten(f"{file.path} ({', '.join(clashing_keys)})")


def _mark_as_owned(file: SharedFile, keys: Iterable[str]) -> None:
    """Note that these items of a file belong to the running import."""
    file.writer.owned_names |= {file.item_name(key) for key in keys}


def _keys_from_last_import(file: SharedFile) -> set[str]:
    """Return the keys of the file's items that this import wrote the last time."""
    keys = set()
    for name in file.writer.previously_owned_names:  # The import record lists an item as FILE#KEY.
        if name.startswith(f"{file.record_name}#"):
            _, _, key = name.partition("#")
            keys.add(key)
    return keys


def merge_symbols(writer: ImportWriter, path: str, symbols: Sequence[ImportedSymbol]) -> None:
    """Merge symbols into the `symbols.yaml` at `path`, and save it."""
    file = SharedFile.read(writer, path)
    topics_of_last_run = _keys_from_last_import(file)
    if not symbols and not topics_of_last_run:
        return

    imported_text = _symbols_yaml(symbols, _symbol_indent(file.text))
    is_ours_and_unedited = bool(topics_of_last_run) and writer.is_as_imported(path)
    if is_ours_and_unedited and file.text == imported_text:
        # Nothing has changed, but each run of an import has to list anew what it owns.
        _mark_as_owned(file, topics_of_last_run)
        return

    latex_topics = _parse_topics(path, imported_text)
    if is_ours_and_unedited:
        _overwrite_topics(file, imported_text, latex_topics, removable_names=topics_of_last_run)
    else:
        _merge_topics(file, latex_topics, removable_names=topics_of_last_run)
    # The hash is that of LaTeX's text, so that a file that keeps someone's edits goes on counting as edited.
    writer.record_hash(path, imported_text.encode())
    _mark_as_owned(file, latex_topics)
    file.save()


def _overwrite_topics(
    file: SharedFile,
    imported_text: str,
    latex_topics: Mapping[str, SymbolTopic],
    removable_names: Collection[str],
) -> None:
    """Give the file the `imported_text`, which holds the `latex_topics`, and update the import record."""
    file.text = imported_text
    # Both sides are equal now, so the merge only updates the recorded hashes of the topics and symbols.
    _merge_topics(file, latex_topics, removable_names)


def _merge_topics(
    file: SharedFile, latex_topics: Mapping[str, SymbolTopic], removable_names: Collection[str]
) -> None:
    """Merge the symbols within each of LaTeX's topics, and then add and remove whole topics."""
    for name, latex_topic in latex_topics.items():
        # Merging one topic moves the offsets of others, so the text is parsed anew for each.
        file_topic = _parse_topics(file.path, file.text).get(name)
        if file_topic:
            _merge_symbols_of_topic(file, name, file_topic, latex_topic)
        else:
            _record_symbols_of_missing_topic(file, name, latex_topic)
    _add_and_remove_topics(file, latex_topics, removable_names)


def _record_symbols_of_missing_topic(file: SharedFile, topic_name: str, latex_topic: SymbolTopic) -> None:
    """Record the hash of each symbol of a topic that the file lacks.

    Such a topic can only be added in one piece, and that records no hashes of its single symbols.
    """
    excerpt = _excerpt_of_topic(file, topic_name, latex_topic)
    excerpt.record_without_merging(latex_topic.symbols)


def _add_and_remove_topics(
    file: SharedFile, latex_topics: Mapping[str, SymbolTopic], removable_names: Collection[str]
) -> None:
    """Merge with each whole topic as one item, which adds new topics and removes those that have left."""
    file_topics = _parse_topics(file.path, file.text)
    file_items = {name: topic.whole for name, topic in file_topics.items()}
    latex_items = {name: topic.whole for name, topic in latex_topics.items()}
    file.merge(file_items, latex_items, removable_keys=removable_names)


def _symbol_indent(symbols_yaml: str) -> str:
    """Return the spaces before the dash of the first symbol in a symbols.yaml, or the default ones."""
    first_symbol = SYMBOL_START.search(symbols_yaml)
    return first_symbol["indent"] if first_symbol else DEFAULT_SYMBOL_INDENT


def _merge_symbols_of_topic(
    file: SharedFile, topic_name: str, topic_in_file: SymbolTopic, topic_in_latex: SymbolTopic
) -> None:
    """Merge LaTeX's symbols into one topic in the file's text."""
    text_before = file.text[: topic_in_file.whole.start]
    text_after = file.text[topic_in_file.whole.end :]

    excerpt = _excerpt_of_topic(file, topic_name, topic_in_file)
    # Any symbol that an import has written is deleted once it has left the sources.
    imported_keys = file.writer.item_hashes(excerpt.record_name).keys()
    excerpt.merge(topic_in_file.symbols, topic_in_latex.symbols, removable_keys=imported_keys)
    merged_topic_text = excerpt.text
    file.text = text_before + merged_topic_text + text_after

    # The topic is recorded as imported, so that `_add_and_remove_topics` does not merge it a second time.
    file.record_latex_version(topic_name, topic_in_latex.whole)


def _excerpt_of_topic(file: SharedFile, topic_name: str, topic: SymbolTopic) -> SharedFile:
    """Return one topic of symbols.yaml as a `SharedFile` of its own, whose items are the topic's symbols."""
    return SharedFile(
        file.writer,
        file.path,
        record_name=file.item_name(topic_name),
        text=topic.whole.text,
        first_line=1 + file.text.count("\n", 0, topic.whole.start),
    )


def _symbols_yaml(symbols: Sequence[ImportedSymbol], symbol_indent: str) -> str:
    """Return the text of a symbols.yaml that has these symbols, grouped by topic."""
    symbols_by_topic: dict[str, list[ImportedSymbol]] = {}
    for symbol in symbols:
        symbols_by_topic.setdefault(symbol.topic, []).append(symbol)

    text = ""
    for topic, topic_symbols in symbols_by_topic.items():
        text += _as_list_item(field_yaml("topic", topic) + "symbols:\n", indent="")
        for symbol in topic_symbols:
            fields_text = field_yaml("symbol", symbol.symbol) + literal_block_yaml("meaning", symbol.meaning)
            text += _as_list_item(fields_text, symbol_indent)
    return text


def _as_list_item(yaml_text: str, indent: str) -> str:
    """Return YAML text as an item of a list, with a dash after `indent` and its later lines aligned."""
    aligned_text = BREAK_BEFORE_TEXT.sub(f"\n{indent}  ", yaml_text)
    return f"{indent}- {aligned_text}"


def _parse_topics(path: str, text: str) -> dict[str, SymbolTopic]:
    """Return the topics in the text of a symbols.yaml, keyed by name. `path` is for error messages."""
    topic_items = _parse_topics_or_symbols(path, text, key_field="topic", indent_pattern=TOPIC_INDENT_PATTERN)
    return {name: SymbolTopic(item, _parse_symbols(path, item.text)) for name, item in topic_items.items()}


def _parse_symbols(path: str, topic_text: str) -> dict[str, Item]:
    """Return an item for each symbol in the YAML of one topic, with its offset in that text."""
    symbols_field = SYMBOLS_FIELD.search(topic_text)
    if not symbols_field:
        return {}
    list_start = symbols_field.end()
    list_text, *_later_fields = TOPIC_FIELD_START.split(topic_text[list_start:])

    symbols = _parse_topics_or_symbols(
        path, list_text, key_field="symbol", indent_pattern=SYMBOL_INDENT_PATTERN
    )
    return {key: replace(item, start=list_start + item.start) for key, item in symbols.items()}


def _parse_topics_or_symbols(path: str, text: str, key_field: str, indent_pattern: str) -> dict[str, Item]:
    """Return the items of a YAML list of topics or of symbols, keyed by the value of their field `key_field`.

    `indent_pattern` is a regular expression for the indentation of the list's dashes, and `path` is for error
    messages.
    """
    parsed_values = loader.load(path, text) or []
    first_lines = _first_lines_of_items(text, indent_pattern)
    # The counts differ if some item has no dash at the start of a line, as in the list `[a, b]`.
    if not isinstance(parsed_values, list) or len(parsed_values) != len(first_lines):
        message = "an import can add here only if each topic and symbol starts a line with -"
        raise Problems.at(Place(path), message)

    keys = [_field_text(value, key_field) for value in parsed_values]
    items = yaml_items(text, first_lines, parsed_values)
    item_by_key: dict[str, Item] = {}
    for key, item in zip(keys, items, strict=True):
        unique_key = _unique_key(key, taken_keys=item_by_key.keys())
        item_by_key[unique_key] = item
    return item_by_key


def _field_text(yaml_value: object, field_name: str) -> str:
    """Return a field of a YAML mapping as text, or an empty string if there is no such mapping or field."""
    if not isinstance(yaml_value, dict):
        return ""
    return str(yaml_value.get(field_name, ""))


def _unique_key(key: str, taken_keys: Collection[str]) -> str:
    """Return the key with primes added until it is neither empty nor taken. A second "x" gives "x′"."""
    while not key or key in taken_keys:
        key += "′"
    return key


def _first_lines_of_items(text: str, indent_pattern: str) -> list[int]:
    """Return the numbers of the lines on which the items of a YAML list start.

    `indent_pattern` is a regular expression for the indentation of the list's dashes.
    """
    dash_pattern = rf"^(?P<indent>{indent_pattern})-\s"  # This matches the "  - " of "  - symbol: x".
    dashes = list(re.finditer(dash_pattern, text, re.M))
    line_numbers = []
    for dash in dashes:
        # A dash that is indented otherwise than the first one starts no item of this list.
        if dash["indent"] == dashes[0]["indent"]:
            line_numbers.append(1 + text.count("\n", 0, dash.start()))
    return line_numbers

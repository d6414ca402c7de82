"""The kinds of field in a YAML file. Each reads a value, and describes it to editors in JSON Schema."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from site_gen.problems import Place, Problem, Problems, suggestion
from site_gen.read.yaml.loader import QUOTE, Data, is_null
from site_gen.read.yaml.text import Text

Typed = TypeVar("Typed", covariant=True)
Schema = dict[str, Any]

TRUTHS = dict.fromkeys(["true", "yes", "on", "t", "y", "1"], True)
TRUTHS |= dict.fromkeys(["false", "no", "off", "f", "n", "0"], False)
SENTENCES = ("abstract", "description", "text")  # In these fields a # is more likely a word than a comment.


class FieldType(NamedTuple, Generic[Typed]):
    """A function that validates and converts a YAML value, and the JSON Schema of such values."""

    # The function gets the value, and the field's name, which knows its line.
    read: Callable[[Data, Text], Typed]
    schema: Schema


class Field(Generic[Typed]):
    """An attribute of a `Spec`, which gives the value that was typed, or else the default."""

    def __init__(
        self, kind: FieldType[Typed], about: str, default: object = None, is_required: bool = False
    ) -> None:
        self.kind, self.about, self.default, self.is_required = kind, about, default, is_required

    def __set_name__(self, spec: type["Spec"], name: str) -> None:
        self.name = name
        spec.fields = spec.fields | {name: self}  # A copy leaves the fields of the base class as they are.

    def __get__(self, spec: "Spec", _: object) -> Typed:
        value: Typed = spec.given.get(self.name, self.default)
        return value

    def schema(self) -> Schema:
        schema = self.kind.schema if self.is_required else _allowing(self.kind.schema, "null")
        return {"description": self.about} | schema


class Spec:
    """The fields of one file, or of one item in a list."""

    fields: ClassVar[dict[str, Field[Any]]] = {}

    def __init__(self, **given: Any) -> None:
        self.given = given

    @classmethod
    def read(cls, data: Data, place: Place, within: str = "") -> Self:
        """Return the validated fields, or raise `Problems`. `within` names the list that holds this item."""
        needed = [name for name, field in cls.fields.items() if field.is_required]
        if not isinstance(data, dict):
            whole = f"each of the {within}" if within else "this file"
            lines = " and ".join(f"'{name}: …'" for name in needed)
            raise Problems.at(place, f"{whole} needs the lines {lines}")
        typed = {name: value for name, value in data.items() if not cls._is_absent(name, value)}
        missing = []
        for name in needed:
            if name not in typed:
                missing.append(Problem(place, f"'{name}' is missing; add a line '{name}: …'"))
        values = _read_all(cls._read_field, typed.items(), missing)
        return cls(**dict(zip(typed, values, strict=True)))

    @classmethod
    def _is_absent(cls, name: Text, value: Data) -> bool:
        """Return whether an optional field is blank or null."""
        field = cls.fields.get(name)
        if field is None or field.is_required:
            return False
        return value == "" or _means_null(name, value)

    @classmethod
    def _read_field(cls, name: Text, value: Data) -> object:
        """Return the converted value of one field, or raise `Problems` if it is unknown or invalid."""
        if name not in cls.fields:
            for outer, field in cls.fields.items():
                if name in field.kind.schema.get("properties", ()):
                    raise _error(name, f"is a field of each of the {outer}; move it there, and indent it")
            fix = suggestion(name, cls.fields, f"use {', '.join(cls.fields)}")
            raise Problems.at(name.place, f"unknown field '{name}'{fix}")
        if _means_null(name, value):
            raise _error(
                name, f"is missing, since YAML reads {value} as no value; for that text, write '{value}'"
            )
        if name in SENTENCES and isinstance(value, Text) and value.comment and value:
            message = f"YAML drops all from ' #' on; {QUOTE}, or move a comment above the line '{name}:'"
            raise Problems.at(value.comment, message)
        return cls.fields[name].kind.read(value, name)

    @classmethod
    def kind(cls) -> FieldType[Self]:
        """Return the field type for a nested mapping that has this class's fields."""
        schema = {
            "type": ["object"],
            "properties": {name: field.schema() for name, field in cls.fields.items()},
            "required": [name for name, field in cls.fields.items() if field.is_required],
            "additionalProperties": False,
        }
        return FieldType(lambda data, name: cls.read(data, name.place, name), schema)


def required(kind: FieldType[Typed], about: str = "") -> Field[Typed]:
    return Field(kind, about, is_required=True)


def optional(kind: FieldType[Typed], about: str = "") -> Field[Typed | None]:
    return Field(kind, about)


def several(kind: FieldType[Typed], about: str = "", is_required: bool = False) -> Field[tuple[Typed, ...]]:
    """Return a field that holds a list. A single value stands for a list of one."""

    def read(value: Data, name: Text) -> tuple[Typed, ...]:
        if not isinstance(value, list):
            return (kind.read(value, name),)
        if is_required and not value:
            raise _error(name, "is empty; list at least one")
        # Each item gets the field's name at the item's own line, so that an error points there.
        named_items = ((item, Text.at(_start(item) or name.place, name)) for item in value)
        return tuple(_read_all(read_item, named_items))

    def read_item(item: Data, name: Text) -> Typed:
        if isinstance(item, list):
            raise _error(name, "has a list inside its list; leave out the inner brackets")
        if item == "":
            raise _error(name, "has an empty item; remove it")
        return kind.read(item, name)

    schema = _allowing(kind.schema, "array") | {"items": kind.schema}
    return Field(FieldType(read, schema), about, (), is_required)


def flag(about: str) -> Field[bool]:
    """Return a boolean field that is false by default."""
    return Field(FieldType(_truth, {"type": ["boolean"]}), about, default=False)


def one_of(*choices: str) -> FieldType[str]:
    """Return a field type that accepts only these words."""

    def read(value: Data, name: Text) -> str:
        if value not in choices:
            raise _error(name, f"should be {' or '.join(choices)}")
        return str(value)

    return FieldType(read, {"type": ["string"], "enum": [*choices, None]})


def or_shorthand(kind: FieldType[Typed], field: str) -> FieldType[Typed]:
    """Return a field type like `kind` that also accepts plain text, as short for `{field: text}`."""

    def read(value: Data, name: Text) -> Typed:
        if isinstance(value, Text):
            value = {Text.at(name.place, field): value}
        return kind.read(value, name)

    return FieldType(read, _allowing(kind.schema, "string"))


def _means_null(name: Text, value: Data) -> bool:
    return is_null(value) and name != "name"  # A dictionary may well define the term "null".


def _words(value: Data, name: Text) -> Text:
    """Return the value if it is text that is not blank, or raise `Problems`."""
    if not isinstance(value, Text):
        found = "a list" if isinstance(value, list) else "fields"
        raise _error(name, f"should be text, but YAML reads {found} here; {QUOTE}")
    if not value.strip():
        raise _error(name, "is empty; write something, or remove it if it is optional")
    return value


def _amount(value: Data, name: Text) -> float:
    """Return the value as a finite number above 0, or raise `Problems`."""
    with suppress(ValueError):
        if isinstance(value, Text) and 0 < float(value) < math.inf:
            return float(value)
    raise _error(name, "should be a number above 0, without a unit")


def _truth(value: Data, name: Text) -> bool:
    """Return the value as a boolean, or raise `Problems`."""
    if not isinstance(value, Text) or value.lower() not in TRUTHS:
        raise _error(name, "should be true or false")
    return TRUTHS[value.lower()]


WORDS = FieldType(_words, {"type": ["string", "number", "boolean"]})
AMOUNT = FieldType(_amount, {"type": ["number"], "exclusiveMinimum": 0})


def _allowing(schema: Schema, other_type: str) -> Schema:
    """Return a copy of a schema that also allows another JSON type."""
    return schema | {"type": [*schema["type"], other_type]}


def _error(name: Text, message: str) -> Problems:
    """Return the exception for an error in a field, whose message starts with the field's name."""
    return Problems.at(name.place, f"'{name}' {message}")


def _start(item: Data) -> Place | None:
    """Return the place of the first text in a value, or None if it has none."""
    if isinstance(item, Text):
        return item.place
    if not item:
        return None
    first_member = next(iter(item))
    return _start(first_member)


def _read_all(
    read: Callable[..., Typed],
    pairs: Iterable[tuple[object, object]],
    earlier_problems: Iterable[Problem] = (),
) -> list[Typed]:
    """Return `read(*pair)` for each pair, or raise all their problems at once, after `earlier_problems`."""
    values, problems = [], list(earlier_problems)
    for pair in pairs:
        try:
            values.append(read(*pair))
        except Problems as found:
            problems += found.problems
    if problems:
        raise Problems(problems)
    return values

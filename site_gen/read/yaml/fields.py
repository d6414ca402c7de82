"""The kinds of field in a YAML file. Each reads a value, and describes it to editors in JSON Schema."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from site_gen.problems import Place, Problem, Problems, suggestion
from site_gen.read.yaml.loader import is_null
from site_gen.read.yaml.mistakes import QUOTING_ADVICE
from site_gen.read.yaml.text import Data, Text

Value = TypeVar("Value", covariant=True)
Schema = dict[str, Any]

BOOLEAN_BY_SPELLING = dict.fromkeys(["true", "yes", "on", "t", "y", "1"], True)
BOOLEAN_BY_SPELLING |= dict.fromkeys(["false", "no", "off", "f", "n", "0"], False)
# In these fields a # is more likely a word than a comment.
PROSE_FIELDS = ("abstract", "description", "text")


class FieldType(NamedTuple, Generic[Value]):
    """A function that validates and converts a YAML value, and the JSON Schema of such values."""

    # The function gets the value, and the field's name, which knows its line.
    read: Callable[[Data, Text], Value]
    schema: Schema


class Field(Generic[Value]):
    """An attribute of a `Spec`, which gives the value that was typed, or else the default."""

    def __init__(
        self,
        field_type: FieldType[Value],
        description: str,
        default: object = None,
        is_required: bool = False,
    ) -> None:
        self.field_type = field_type
        self.description = description
        self.default = default
        self.is_required = is_required

    def __set_name__(self, spec_class: type["Spec"], name: str) -> None:
        """Register this field with the class that declares it. Python calls this as it creates the class."""
        self.name = name
        # The union is a new dict, which leaves the fields of the base class as they are.
        spec_class.fields = spec_class.fields | {name: self}

    def __get__(self, spec: "Spec", _spec_class: object) -> Value:
        """Return the value that the YAML file gives for this field, or else the default."""
        value: Value = spec.given.get(self.name, self.default)
        return value

    def schema(self) -> Schema:
        """Return the JSON Schema of this field. An optional one may also be null."""
        schema = self.field_type.schema
        if not self.is_required:
            schema = _also_allowing_type(schema, "null")
            if "enum" in schema:  # JSON Schema allows only what "enum" lists, whatever "type" says.
                schema = schema | {"enum": [*schema["enum"], None]}
        return {"description": self.description} | schema


class Spec:
    """The fields of one file, or of one item in a list."""

    fields: ClassVar[dict[str, Field[Any]]] = {}

    def __init__(self, **values: Any) -> None:
        self.given = values  # This has only the fields that the file sets, keyed by name.

    @classmethod
    def read(cls, data: Data, place: Place, list_name: str = "") -> Self:
        """Return the validated fields of a YAML mapping, or raise `Problems`.

        `list_name` is the field whose list holds this mapping, such as "claims", or "" for a whole file.
        """
        required_names = [name for name, field in cls.fields.items() if field.is_required]
        if not isinstance(data, dict):
            subject = f"each of the {list_name}" if list_name else "this file"
            lines = " and ".join(f"'{name}: …'" for name in required_names)
            raise Problems.at(place, f"{subject} needs the lines {lines}")

        raw_values = {name: value for name, value in data.items() if not cls._is_absent(name, value)}
        missing_names = [name for name in required_names if name not in raw_values]
        problems = [Problem(place, f"'{name}' is missing; add a line '{name}: …'") for name in missing_names]

        values: dict[str, object] = {}
        for field_name, raw_value in raw_values.items():
            try:
                values[field_name] = cls._read_field(field_name, raw_value)
            except Problems as error:
                problems += error.problems
        if problems:
            raise Problems(problems)
        return cls(**values)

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
            raise cls._unknown_field_error(name)
        if _means_null(name, value):
            message = f"is missing, since YAML reads {value} as no value; for that text, write '{value}'"
            raise _field_error(name, message)
        if name in PROSE_FIELDS:
            _reject_prose_cut_by_comment(name, value)
        return cls.fields[name].field_type.read(value, name)

    @classmethod
    def _unknown_field_error(cls, name: Text) -> Problems:
        """Return the exception for a field that this class lacks, which may belong in the items of a list.

        For example, `check` is no field of an entry, but of each item in its list `claims`.
        """
        for list_name, field in cls.fields.items():
            # Only a list of mappings has "properties" in its schema. They are the fields of its items.
            item_field_names = field.field_type.schema.get("properties", ())
            if name in item_field_names:
                message = f"is a field of each of the {list_name}; move it there, and indent it"
                return _field_error(name, message)
        fix = suggestion(name, cls.fields, otherwise=f"use {', '.join(cls.fields)}")
        return Problems.at(name.place, f"unknown field '{name}'{fix}")

    @classmethod
    def field_type(cls) -> FieldType[Self]:
        """Return the type of a list's item, such as one of the `claims`, that has this class's fields."""

        def read_mapping(data: Data, list_name: Text) -> Any:
            """Return an instance of this class for one item of the list."""
            return cls.read(data, list_name.place, list_name)

        schema = {
            "type": ["object"],
            "properties": {name: field.schema() for name, field in cls.fields.items()},
            "required": [name for name, field in cls.fields.items() if field.is_required],
            "additionalProperties": False,
        }
        return FieldType(read_mapping, schema)


def required(field_type: FieldType[Value], description: str = "") -> Field[Value]:
    """Return a field that a file has to set."""
    return Field(field_type, description, is_required=True)


def optional(field_type: FieldType[Value], description: str = "") -> Field[Value | None]:
    """Return a field that is None by default."""
    return Field(field_type, description)


def list_of(
    item_type: FieldType[Value], description: str = "", is_required: bool = False
) -> Field[tuple[Value, ...]]:
    """Return a field that holds a list. A single value stands for a list of one."""

    def read_list(value: Data, name: Text) -> tuple[Value, ...]:
        """Return the converted items, or raise the problems of all. `demos: a` is read as `demos: [a]`."""
        if not isinstance(value, list):
            only_item = item_type.read(value, name)
            return (only_item,)
        if is_required and not value:
            raise _field_error(name, "is empty; list at least one")
        return _read_items(item_type, value, name)

    item_or_list_schema = _also_allowing_type(item_type.schema, "array")
    schema = item_or_list_schema | {"items": item_type.schema}
    return Field(FieldType(read_list, schema), description, default=(), is_required=is_required)


def _read_items(item_type: FieldType[Value], items: list[Data], name: Text) -> tuple[Value, ...]:
    """Return the converted items of the list in the field `name`, or raise the problems of all of them."""
    values = []
    problems: list[Problem] = []
    for item in items:
        # An error is reported at the place of the field's name, so the name is moved to the item's line.
        item_place = _place_of_first_text(item) or name.place
        name_at_item = Text.at(item_place, name)
        try:
            values.append(_read_item(item_type, item, name_at_item))
        except Problems as error:
            problems += error.problems
    if problems:
        raise Problems(problems)
    return tuple(values)


def _read_item(item_type: FieldType[Value], item: Data, name: Text) -> Value:
    """Return one converted item of the list in the field `name`, or raise `Problems`."""
    if isinstance(item, list):
        raise _field_error(name, "has a list inside its list; leave out the inner brackets")
    if item == "":
        raise _field_error(name, "has an empty item; remove it")
    return item_type.read(item, name)


def flag(description: str) -> Field[bool]:
    """Return a boolean field that is false by default."""
    boolean_type = FieldType(_read_boolean, schema={"type": ["boolean"]})
    return Field(boolean_type, description, default=False)


def one_of(*choices: str) -> FieldType[str]:
    """Return a field type that accepts only these words."""

    def read_choice(value: Data, name: Text) -> str:
        """Return the value if it is one of the choices, or raise `Problems`."""
        if value not in choices:
            raise _field_error(name, f"should be {' or '.join(choices)}")
        return str(value)

    return FieldType(read_choice, schema={"type": ["string"], "enum": list(choices)})


def with_shorthand(mapping_type: FieldType[Value], field_name: str) -> FieldType[Value]:
    """Return a field type like `mapping_type` that also accepts plain text.

    With the `field_name` "script", `gd.py` is short for `{script: gd.py}`.
    """

    def read_mapping_or_text(value: Data, name: Text) -> Value:
        """Return the converted mapping, after expanding plain text to `{field_name: text}`."""
        if isinstance(value, Text):
            key = Text.at(name.place, field_name)
            value = {key: value}
        return mapping_type.read(value, name)

    return FieldType(read_mapping_or_text, _also_allowing_type(mapping_type.schema, "string"))


def _means_null(field_name: Text, value: Data) -> bool:
    """Return whether a field's value is YAML's `null` or `~`, and stands for no value."""
    if field_name == "name":  # A dictionary may well define the term "null".
        return False
    return is_null(value)


def _reject_prose_cut_by_comment(name: Text, value: Data) -> None:
    """Raise `Problems` if a YAML comment has cut a field's text short, as in `description: the # of rows`."""
    if not isinstance(value, Text) or not value.comment_place:
        return
    if value == "":  # The field has only a comment, and `_read_text` reports it as empty.
        return
    message = f"YAML drops all from ' #' on; {QUOTING_ADVICE}, or move a comment above the line '{name}:'"
    raise Problems.at(value.comment_place, message)


def _read_text(value: Data, name: Text) -> Text:
    """Return the value if it is text that is not blank, or raise `Problems`."""
    if not isinstance(value, Text):
        actual_kind = "a list" if isinstance(value, list) else "fields"
        raise _field_error(name, f"should be text, but YAML reads {actual_kind} here; {QUOTING_ADVICE}")
    if not value.strip():
        raise _field_error(name, "is empty; write something, or remove it if it is optional")
    return value


def _read_positive_number(value: Data, name: Text) -> float:
    """Return the value as a finite number above 0, or raise `Problems`."""
    if isinstance(value, Text):
        with suppress(ValueError):
            number = float(value)
            if 0 < number < math.inf:
                return number
    raise _field_error(name, "should be a number above 0, without a unit")


def _read_boolean(value: Data, name: Text) -> bool:
    """Return the value as a boolean, or raise `Problems`."""
    if not isinstance(value, Text) or value.lower() not in BOOLEAN_BY_SPELLING:
        raise _field_error(name, "should be true or false")
    return BOOLEAN_BY_SPELLING[value.lower()]


TEXT = FieldType(_read_text, {"type": ["string", "number", "boolean"]})
POSITIVE_NUMBER = FieldType(_read_positive_number, {"type": ["number"], "exclusiveMinimum": 0})


def _also_allowing_type(schema: Schema, other_type: str) -> Schema:
    """Return a copy of a schema that also allows another JSON type."""
    return schema | {"type": [*schema["type"], other_type]}


def _field_error(name: Text, message: str) -> Problems:
    """Return the exception for an error in a field, whose message starts with the field's name."""
    return Problems.at(name.place, f"'{name}' {message}")


def _place_of_first_text(value: Data) -> Place | None:
    """Return the place of the first text in a value, or None if it has none."""
    if isinstance(value, Text):
        return value.place
    if not value:
        return None
    first_item_or_key = next(iter(value))
    return _place_of_first_text(first_item_or_key)

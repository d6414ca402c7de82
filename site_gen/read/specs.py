"""The fields of entry and path files: their validation, and their JSON Schema."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic.json_schema import GenerateJsonSchema

from site_gen.problems import Place, Problem, Problems, suggestion
from site_gen.read import yaml_data
from site_gen.read.text import Text


def _words(value: object) -> Text:
    if not isinstance(value, Text):
        found = "a list" if isinstance(value, list) else "fields"
        raise ValueError(f"should be text, but YAML reads {found} here; {yaml_data.QUOTE}")
    if not value.strip():
        raise ValueError("is empty; write something, or remove it if it is optional")
    return value


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _or_one(schema: dict[str, Any]) -> None:
    """Tell editors that one value stands for a list of one."""
    schema["anyOf"] = [{"type": schema.pop("type"), "items": schema["items"]}, schema.pop("items")]


def _several(description: str) -> Any:
    return Field(default=[], description=description, json_schema_extra=_or_one)


def _limit(description: str) -> Any:
    return Field(default=None, gt=0, allow_inf_nan=False, description=description)


Item = TypeVar("Item")
Several = Annotated[list[Item], BeforeValidator(_listed)]
Words = Annotated[Text, PlainValidator(_words), WithJsonSchema({"type": ["string", "number", "boolean"]})]


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blank_options(cls, data: object) -> object:
        if not isinstance(data, dict):
            return data
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()}
        return {name: value for name, value in data.items() if value != "" or name not in optional}


class ClaimSpec(Spec):
    text: Words = Field(description="The statement, in Markdown.")
    check: Words = Field(description="Part of the name of exactly one check of this entry's demos.")


class DemoSpec(Spec):
    script: Words = Field(description="The path of a script or notebook below demos/.")
    title: Words | None = Field(None, description="The heading of the demo's page.")
    inputs: Several[Words] = _several("Files that the script reads or imports, relative to it; globs work.")
    packages: Several[Words] = _several("Packages that it needs, beside numpy and Matplotlib.")
    style: Literal["script", "notebook"] | None = Field(
        None, description="Whether it behaves as under Python or Jupyter."
    )
    reads: Several[Words] = _several("Paths outside the dictionary that it may read. They are not published.")
    network: bool = Field(False, description="Whether the demo may open connections.")
    varies: Several[Words] = _several("Names of blocks whose output may differ from run to run.")
    timeout: float | None = _limit("Seconds that the demo may run.")
    memory_gib: float | None = _limit("Memory that the demo and its children may use.")
    output_mb: float | None = _limit("How much the demo may print.")
    files_mb: float | None = _limit("How much the demo may write, and how large its inputs may be.")


def _script_alone(value: object) -> object:
    return {"script": value} if isinstance(value, str) else value


DemoOrScript = Annotated[DemoSpec, BeforeValidator(_script_alone, json_schema_input_type=DemoSpec | str)]


class TextSpec(Spec):
    """The fields that an entry shares with its translations."""

    name: Words = Field(description="The term, as it reads in the middle of a sentence.")
    description: Words = Field(description="Markdown with $math$, [[links]], [@citations] and demo values.")
    plural: Words | None = Field(None, description="The plural, by which others can link here.")
    synonyms: Several[Words] = _several("Other names, for links, the index and search.")
    topic: Words | None = Field(None, description="The heading in the index by topic.")
    abstract: Words | None = Field(None, description="One sentence that defines the term.")
    see_also: Several[Words] = _several("Keys or names of related entries.")
    claims: Several[ClaimSpec] = _several("Statements, each tied to a check.")
    draft: bool = Field(False, description="Whether only `site-gen serve` shows the entry.")


class EntrySpec(TextSpec):
    """An entry of a site-gen dictionary."""

    demos: Several[DemoOrScript] = _several("Files below demos/. The default is <key>.py or <key>.ipynb.")
    former_keys: Several[Words] = _several("Earlier keys, whose addresses lead here.")


class TranslationSpec(TextSpec):
    """A translated entry, which takes from its original what it leaves out."""

    name: Words | None = None  # type: ignore[assignment]
    description: Words | None = None  # type: ignore[assignment]


class PathSpec(Spec):
    """A learning path of a site-gen dictionary."""

    title: Words = Field(description="The heading of the path's page.")
    introduction: Words | None = Field(None, description="What the path teaches, in Markdown.")
    terms: Several[Words] = Field(min_length=1, description="Keys, in order.", json_schema_extra=_or_one)


class TranslatedPathSpec(PathSpec):
    terms: Several[Words] = _several("The default is the original's.")


class SymbolSpec(Spec):
    symbol: Words
    meaning: Words


class SymbolTopicSpec(Spec):
    topic: Words | None = None
    symbols: Several[SymbolSpec] = Field(min_length=1)


AnySpec = TypeVar("AnySpec", bound=Spec)
NESTED: dict[int | str, type[Spec]] = {"claims": ClaimSpec, "demos": DemoSpec, "symbols": SymbolSpec}


def parse(spec: type[AnySpec], path: str, source: str) -> AnySpec:
    return validated(spec, yaml_data.load(path, source), Place(path))


def validated(spec: type[AnySpec], data: yaml_data.Data, top: Place) -> AnySpec:
    try:
        return spec.model_validate(data)
    except ValidationError as invalid:
        locate = _locator(data, top)
        raise Problems(Problem(locate(e["loc"]), _message(spec, e)) for e in invalid.errors()) from None


def is_draft(path: str, source: str) -> bool:
    """It looks at no other field, so a draft may be unfinished."""
    with suppress(Problems):
        if isinstance(data := yaml_data.load(path, source), dict):
            fields = {name: value for name, value in data.items() if name == "draft"}
            return validated(TranslationSpec, fields, Place(path)).draft
    return False


@cache
def entry_schema() -> str:
    schema = {"$schema": GenerateJsonSchema.schema_dialect, **EntrySpec.model_json_schema()}
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"


def _locator(data: yaml_data.Data, top: Place) -> Callable[[tuple[int | str, ...]], Place]:
    def locate(steps: tuple[int | str, ...]) -> Place:
        node, place = data, top
        for step in steps:
            if isinstance(node, dict) and step in node:
                place, node = next((name.place, value) for name, value in node.items() if name == step)
            elif isinstance(node, list) and isinstance(step, int):
                node = node[step]
                first = next(iter(node), None) if isinstance(node, dict) else node
                place = first.place if isinstance(first, Text) else place
        return place

    return locate


def _message(spec: type[Spec], error: Mapping[str, Any]) -> str:
    steps = error["loc"]
    field = next((step for step in reversed(steps) if isinstance(step, str)), "")
    known = (NESTED.get(steps[0], spec) if len(steps) > 1 else spec).model_fields
    match error["type"]:
        case "extra_forbidden":
            return f"unknown field '{field}'" + suggestion(field, known, f"use {', '.join(known)}")
        case "missing":
            return f"'{field}' is missing; add a line '{field}: …'"
        case "model_type":
            needed = " and ".join(f"'{name}: …'" for name, about in known.items() if about.is_required())
            return f"{f'each of the {field}' if field else 'this file'} needs the lines {needed}"
        case "value_error":
            return f"'{field}' {error['ctx']['error']}"
        case "bool_parsing" | "bool_type":
            return f"'{field}' should be true or false"
        case "too_short":
            return f"'{field}' is empty; list at least one"
        case _:
            return f"'{field}' should be a number above 0, without a unit"

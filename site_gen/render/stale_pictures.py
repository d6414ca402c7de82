"""Whether an entry's imported pictures were drawn from the data that its demos write."""

from collections.abc import Iterator, Mapping
from posixpath import basename

from site_gen import layout
from site_gen.problems import Place, Problem
from site_gen.read.import_record import COMMAND, content_hash
from site_gen.read.model import Dictionary, Entry
from site_gen.read.prose.references import figure_path
from site_gen.run.result import Result


def outdated_pictures(dictionary: Dictionary, results: Mapping[str, Result]) -> Iterator[Problem]:
    """Yield a problem for each imported picture that was drawn from other data than its demo writes.

    The demo's file is also written to where `site-gen run` leaves it, so that the problem can say what to
    copy.
    """
    for folder, record in dictionary.latex_records.items():
        language = dictionary.translations.get(basename(folder), dictionary)
        for entry in language.own_entries.values() if record.drawn_from else ():
            for place, figure in _pictures(entry) if entry.demos else ():
                for source, recorded_hash in record.drawn_from.get(f"{folder}/figures/{figure}", {}).items():
                    namesakes = dict(_written(dictionary, entry, results, basename(source)))
                    if namesakes and recorded_hash not in map(content_hash, namesakes.values()):
                        copy, content = namesakes.popitem()
                        (dictionary.root / copy).parent.mkdir(parents=True, exist_ok=True)
                        (dictionary.root / copy).write_bytes(content)
                        message = (
                            f"this picture was drawn from another {basename(source)} than the demo writes"
                        )
                        yield Problem(place, f"{message}; copy {copy} to {source}, and run {COMMAND}")


def _pictures(entry: Entry) -> Iterator[tuple[Place, str | None]]:
    """Yield the place and the figure path of each image in an entry."""
    return (
        (prose.place_of(image), figure_path(image))
        for prose in entry.texts()
        for image in prose.find("image")
    )


def _written(
    dictionary: Dictionary, entry: Entry, results: Mapping[str, Result], name: str
) -> Iterator[tuple[str, bytes]]:
    """Yield the path and content of each file of this name that an entry's demos wrote.

    A block that `varies` is left out, since its files always differ.
    """
    for demo in (
        dictionary.demos[demo_name]
        for demo_name in entry.demos
        if demo_name in results and not results[demo_name].failure
    ):
        files = {
            path: None if block.name in demo.varies else content
            for block, ran in zip(demo.script.blocks, results[demo.name].blocks, strict=True)
            for path, content in ran.files.items()
        }
        for path, content in files.items():
            if content is not None and basename(path) == name:
                yield f"{layout.RUN_FILES}/{demo.name}/{path}", content

"""Included images, under names that no other figure has."""

from pathlib import Path

from site_gen.latex.convert.glossary import FOR_BROWSERS
from site_gen.latex.keys import key_for
from site_gen.latex.merge.writer import ImportWriter
from site_gen.read.import_record import content_hash


def image_name(file: Path, taken: set[str], writer: ImportWriter) -> str:
    """Return the file name for an image in `figures/`, and add it to `taken`.

    The name gets a hash if another image, or one of the dictionary's own figures, has it already.
    """
    suffix = file.suffix.lower() if file.suffix.lower() in FOR_BROWSERS else ".svg"
    name = key_for(file.stem) + suffix
    path = f"{writer.folder}/figures/{name}"
    present = writer.root / path
    content = file.read_bytes()
    is_ours = path in writer.owned or writer.has(path, content, "source")
    is_foreign = present.is_file() and not is_ours and present.read_bytes() != content
    if is_foreign or name.casefold() in taken:
        name = f"{key_for(file.stem)}-{content_hash(content)[:6]}{suffix}"
    taken.add(name.casefold())
    return name

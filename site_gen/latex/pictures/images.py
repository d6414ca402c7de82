"""Included images, under names that no other figure has."""

from pathlib import Path

from site_gen.latex.convert.glossary import BROWSER_IMAGE_SUFFIXES, NAME_HASH_LENGTH
from site_gen.latex.keys import key_for
from site_gen.latex.merge.writer import ImportWriter
from site_gen.read.import_record import content_hash

INPUT_ITEM = "source"  # This item of the import record has the hash of all that a figure was made from.


def assign_image_name(file: Path, taken_names: set[str], writer: ImportWriter) -> str:
    """Return the file name for an image in `figures/`, and add it to the casefolded `taken_names`.

    The name gets a hash if another image, or one of the dictionary's own figures, has it already.
    """
    stem = key_for(file.stem)
    suffix = file.suffix.lower()
    if suffix not in BROWSER_IMAGE_SUFFIXES:
        suffix = ".svg"  # The image will be converted.
    content = file.read_bytes()

    name = stem + suffix
    if _would_replace_authors_figure(name, content, writer) or name.casefold() in taken_names:
        name = f"{stem}-{content_hash(content)[:NAME_HASH_LENGTH]}{suffix}"
    taken_names.add(name.casefold())
    return name


def _would_replace_authors_figure(name: str, content: bytes, writer: ImportWriter) -> bool:
    """Return whether `figures/` has another image under this name, which this import did not put there."""
    path = f"{writer.folder}/figures/{name}"
    is_from_last_import = path in writer.previously_owned_names
    was_made_from_this_image = writer.matches_recorded_hash(path, content, item=INPUT_ITEM)
    if is_from_last_import or was_made_from_this_image:
        return False
    existing_file = writer.root / path
    return existing_file.is_file() and existing_file.read_bytes() != content

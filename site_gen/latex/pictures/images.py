"""Included images, under names that no other figure has."""

from pathlib import Path

from site_gen.latex.keys import key_for
from site_gen.latex.ledger import Ledger
from site_gen.read.latex_record import fingerprint

FOR_BROWSERS = (".png", ".jpg", ".jpeg", ".svg", ".gif", ".webp")
IMAGE_SUFFIXES = (*FOR_BROWSERS, ".PNG", ".JPG", ".pdf", ".eps")


def image_name(file: Path, taken: set[str], ledger: Ledger) -> str:
    """The image's own name, unless another image or a figure of the dictionary's own has it."""
    suffix = file.suffix.lower() if file.suffix.lower() in FOR_BROWSERS else ".svg"
    name = key_for(file.stem) + suffix
    path = f"{ledger.folder}/figures/{name}"
    present = ledger.root / path
    content = file.read_bytes()
    is_ours = path in ledger.owned or ledger.has(path, content, "source")
    is_foreign = present.is_file() and not is_ours and present.read_bytes() != content
    if is_foreign or name.casefold() in taken:
        name = f"{key_for(file.stem)}-{fingerprint(content)[:6]}{suffix}"
    taken.add(name.casefold())
    return name

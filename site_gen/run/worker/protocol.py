"""What the builder and a demo's side tell each other."""

from typing import TypedDict


class Request(TypedDict):
    script: str  # its absolute path, in the demo's fresh folder
    scratch: str  # holds that folder and all of the following
    block_lines: list[int]
    divider: str  # written into the output where a block ends


HOME, TEMPORARY, FIGURES = "home", "tmp", "figures"
PICTURES = (".png", ".svg", ".jpg", ".jpeg", ".gif", ".webp")  # the files that a page can show

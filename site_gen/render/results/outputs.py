"""What a block shows, in order. Of the forms in a MIME bundle, a page takes the richest."""

import base64
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath
from typing import Any

from site_gen import addresses
from site_gen.cache import hash_of
from site_gen.render.results.allowed_html import REMOVED_CONTENT
from site_gen.render.results.artifacts import SOUNDS, Artifact
from site_gen.render.results.printed import Folded, fold_long_text
from site_gen.run.result import BlockResult, Output, Result
from site_gen.run.worker.protocol import DESCRIPTION, ERROR, PICTURES, PLOTLY, PLOTLY_SCRIPT, SAVED_AS

PICTURE_SUFFIXES = {mime_type: suffix for suffix, mime_type in PICTURES.items()}
SOUND_SUFFIXES = {mime_type: suffix for suffix, mime_type in SOUNDS.items()}
SOUND_SUFFIXES |= {"audio/x-wav": ".wav", "audio/mp3": ".mp3"}
# The kind of item that a page makes of each MIME type. The richest types come first.
KIND_OF_MIME_TYPE = {
    PLOTLY: "plotly",
    ERROR: "error",
    "text/html": "html",
    "text/markdown": "markdown",
    "text/latex": "markdown",
    **dict.fromkeys(PICTURE_SUFFIXES, "picture"),
    **dict.fromkeys(SOUND_SUFFIXES, "sound"),
    "application/json": "text",
    "text/plain": "text",
}
# Only a running notebook can show these MIME types, such as `application/vnd.jupyter.widget-view+json`.
# The text that comes with them is no substitute.
NOTEBOOK_ONLY_TYPE = re.compile(
    r"application/(?:javascript|pdf|vnd\.(?:jupyter\.widget|vega|bokeh|holoviews))"
)
# This matches a text that names only an object's class, such as `<module.Class object at 0x7f3a>`.
DEFAULT_REPR = re.compile(r"<[\w.]+(?: object)?(?: at \w+)?>")
# This matches the random id that a pandas `Styler` gives its table, such as `T_3fa9c`.
STYLER_ID = re.compile(r"\bT_[0-9a-f]{5}")
# These keys of a bundle say something about its output, and are no form of it.
METADATA_KEYS = {SAVED_AS, DESCRIPTION, PLOTLY_SCRIPT}
SCRIPT_HASH_LENGTH = 12  # The address of Plotly's script has this many characters of its hash.
# A map would ask Plotly's servers for its outlines and tiles, which the policy forbids.
PLOTLY_PAGE = """<!doctype html><html lang="und"><meta charset="utf-8"><title>Plotly</title>
<meta http-equiv="Content-Security-Policy"
 content="connect-src data: blob:; img-src data: blob:; font-src data:">
<body style="margin: 0"><div id="plot" style="height: 100vh"></div><script src="%s"></script>
<script>Plotly.newPlot("plot", {...%s, config: {responsive: true, displaylogo: false}})</script></body></html>
"""


@dataclass(frozen=True)
class OutputItem:
    """One item that a page shows below a block, such as printed text, a picture or a file."""

    kind: str  # "printed", "file", "unavailable", or a value of `KIND_OF_MIME_TYPE`.
    output: Output | None = None  # A file that no figure was saved as has none.
    text: str = ""
    artifact: Artifact | None = None  # The picture, the file, or the iframe's page of a Plotly figure.
    saved_as: Artifact | None = None
    height: float | None = None  # The height in pixels that a Plotly figure asks for.

    @property
    def folded(self) -> Folded:
        """The text, divided into a head, a folded middle and a tail."""
        return fold_long_text(self.text)

    @property
    def is_incomplete(self) -> bool:
        """Whether the page leaves out all or part of the output, such as a widget or a script."""
        if self.kind in ("html", "markdown"):
            return _loses_content_in_sanitizing(self.text)
        return self.kind == "unavailable"

    @property
    def is_figure(self) -> bool:
        return self.kind in ("picture", "plotly")

    @property
    def file_name(self) -> str | None:
        """The path from the script to the item's file, or None if the demo wrote no file for it."""
        # A figure's saved file comes first, since the page may show another picture, as it does for a PDF.
        file = self.saved_as or self.artifact
        return file.name if file else None

    @property
    def origin(self) -> tuple[str, tuple[int, ...]]:
        """The item's kind, and the lines of the script that made it, which are unknown for printed text."""
        lines = self.output.lines if self.output else ()
        return self.kind, lines

    @property
    def description(self) -> str:
        """The title and axis labels of a plot, or an empty string."""
        if not self.output:
            return ""
        return str(self.output.data.get(DESCRIPTION, ""))

    @property
    def content(self) -> str | bytes:
        """The text or bytes by which two runs are compared, without the random id of a pandas `Styler`."""
        if self.artifact:
            return self.artifact.content
        return STYLER_ID.sub("", self.text)


def richest_mime_type(bundle: Mapping[str, object]) -> str | None:
    """Return the richest MIME type in a bundle that a page can show, or None.

    HTML with form inputs, such as scikit-learn's, is skipped because it is unreadable without its styles.
    HTML that would lose a part in sanitizing, such as a script, is skipped if the bundle has a picture.
    """
    # `KIND_OF_MIME_TYPE` lists the richest types first.
    mime_types = [mime_type for mime_type in KIND_OF_MIME_TYPE if mime_type in bundle]

    html = str(bundle.get("text/html", ""))
    has_picture = any(mime_type in PICTURE_SUFFIXES for mime_type in mime_types)
    picture_is_better = has_picture and _loses_content_in_sanitizing(html)
    if "<input" in html or picture_is_better:
        mime_types.remove("text/html")

    if not mime_types:
        return None
    if mime_types == ["text/plain"] and _text_is_placeholder(bundle):
        return None
    return mime_types[0]


def _loses_content_in_sanitizing(html: str) -> bool:
    """Return whether HTML has something that a page removes, such as a script or another host's picture."""
    return bool(REMOVED_CONTENT.search(html))


def _text_is_placeholder(bundle: Mapping[str, object]) -> bool:
    """Return whether a bundle's plain text only stands in for another of its forms, and tells nothing."""
    has_other_forms = len(bundle) > 1
    if not has_other_forms:
        return False
    if DEFAULT_REPR.fullmatch(str(bundle["text/plain"])):
        return True
    return any(NOTEBOOK_ONLY_TYPE.match(mime_type) for mime_type in bundle)


class Outputs:
    """The files and displays of one run, with their addresses."""

    def __init__(
        self,
        result: Result,
        file_address_prefix: str,
        display_address_prefix: str,
        published: Iterable[Artifact] = (),
    ) -> None:
        """Give each file of a run its address, and note which display shows it.

        The addresses of files start with `file_address_prefix`, and those of displays with
        `display_address_prefix`. `published` has the artifacts of another run, which are reused where this
        run's are the same.
        """
        self._published_artifacts = {(artifact.name, artifact.content): artifact for artifact in published}
        self._display_address_prefix = display_address_prefix
        self._display_numbers = count(1)
        self.files: dict[str, Artifact] = {}
        # This maps the path of each saved figure to the display that was last saved there.
        self.display_by_saved_path: dict[str | bytes, Output] = {}
        self.plotly_scripts: list[Artifact] = []

        for block in result.blocks:
            for path, content in block.files.items():
                self.files[path] = self._artifact(path, file_address_prefix + path, content)
            for output in block.displays:
                self._record_display(output)

    def _record_display(self, output: Output) -> None:
        """Note the file that a display's figure was saved in, and any copy of Plotly's script in it."""
        if SAVED_AS in output.data:
            path = output.data[SAVED_AS]
            self.display_by_saved_path[path] = output
        script = output.data.get(PLOTLY_SCRIPT)
        if isinstance(script, bytes):
            address = addresses.plotly_script(hash_of(script)[:SCRIPT_HASH_LENGTH])
            self.plotly_scripts.append(Artifact(name=None, address=address, content=script))

    def items_of(self, block: BlockResult) -> Iterator[OutputItem]:
        """Yield what a page shows for a block: its outputs in order, and then its remaining files."""
        for output in block.outputs:
            if item := self._item_for(output):
                yield item
        yield from self._items_for_files(block)

    def _items_for_files(self, block: BlockResult) -> Iterator[OutputItem]:
        """Yield a picture or a link for each file of a block that none of the run's displays shows.

        The same picture in another format, such as `loss.svg` beside `loss.png`, is only a link.
        """
        new_picture_paths = self._paths_of_new_pictures(block)
        for path in block.files:
            file = self.files[path]
            if path in new_picture_paths:
                yield OutputItem("picture", artifact=file, saved_as=file)
            elif file.name not in self.display_by_saved_path:
                yield OutputItem("file", artifact=file)

    def _paths_of_new_pictures(self, block: BlockResult) -> set[str]:
        """Return the paths of a block's pictures that no display shows, each in only its first format."""
        displayed_stems = self._stems_of_displayed_figures()
        first_path_by_picture: dict[PurePosixPath, str] = {}
        for path in block.files:
            file = self.files[path]
            if not file.is_picture:
                continue
            address = PurePosixPath(file.address)
            # A displayed figure may be saved in several folders, as png/loss.png and svg/loss.svg are.
            is_displayed = address.stem in displayed_stems
            if not is_displayed:
                # Other files count as one picture only if they share a folder, as loss.png and loss.svg do.
                folder_and_stem = address.with_suffix("")
                first_path_by_picture.setdefault(folder_and_stem, path)
        return set(first_path_by_picture.values())

    def _stems_of_displayed_figures(self) -> set[str]:
        """Return the stem of each file whose figure a display shows, such as "loss" for `png/loss.png`.

        The folder is left out, since one figure's formats may lie in several.
        """
        return {PurePosixPath(path).stem for path in self.files if path in self.display_by_saved_path}

    def _artifact(self, name: str | None, address: str, content: bytes) -> Artifact:
        """Return the published artifact with this name and content, or else a new one at `address`.

        A file that a variant leaves unchanged is thus published only once.
        """
        if published_artifact := self._published_artifacts.get((name, content)):
            return published_artifact
        return Artifact(name, address, content)

    def _next_display_address(self, suffix: str) -> str:
        """Return the next numbered address for a display that has no file of its own."""
        number = next(self._display_numbers)
        return f"{self._display_address_prefix}{number}{suffix}"

    def _item_for(self, output: Output) -> OutputItem | None:
        """Return the item that a page shows for one output, or None if the output holds nothing to show."""
        saved_file = self._saved_file_of(output)
        if saved_file and saved_file.is_picture:
            return OutputItem("picture", output, artifact=saved_file, saved_as=saved_file)

        mime_type = richest_mime_type(output.data)
        if mime_type:
            return self._item_of_type(mime_type, output, saved_file)

        # The page can show none of the output's forms, and says so if there are any.
        has_only_metadata = output.data.keys() <= METADATA_KEYS
        return None if has_only_metadata else OutputItem("unavailable", output)

    def _item_of_type(self, mime_type: str, output: Output, saved_file: Artifact | None) -> OutputItem:
        """Return the item that shows an output in one of its MIME types.

        `saved_file` is the file, such as a PDF, in which the demo saved the output's figure.
        """
        data = output.data[mime_type]
        if mime_type in SOUND_SUFFIXES:
            content = data if isinstance(data, bytes) else base64.b64decode(data)
            address = self._next_display_address(SOUND_SUFFIXES[mime_type])
            sound = self._artifact(name=None, address=address, content=content)
            return OutputItem("sound", output, artifact=sound)
        if isinstance(data, bytes):  # Apart from sounds, only pictures come as bytes.
            address = self._next_display_address(suffix=PICTURE_SUFFIXES.get(mime_type, ""))
            picture = self._artifact(name=None, address=address, content=data)
            return OutputItem("picture", output, artifact=picture, saved_as=saved_file)
        if mime_type == PLOTLY and self.plotly_scripts:
            return self._as_iframe(output, figure=json.loads(data))
        kind = "printed" if output.is_printed else KIND_OF_MIME_TYPE[mime_type]
        return OutputItem(kind, output, text=data)

    def _saved_file_of(self, output: Output) -> Artifact | None:
        """Return the offered file that holds a displayed figure, or None if there is none."""
        path = output.data.get(SAVED_AS)
        if not path:
            return None
        last_display_saved_there = self.display_by_saved_path[path]
        if last_display_saved_there is not output:  # A later figure has overwritten the file.
            return None
        return self.files.get(str(path))

    def _as_iframe(self, output: Output, figure: dict[str, Any]) -> OutputItem:
        """Return a Plotly figure as a page for an iframe.

        The figure fills the iframe, since it would be cut off at a fixed size.
        """
        layout = figure.get("layout") or {}
        requested_height = layout.get("height")
        iframe_height = requested_height if isinstance(requested_height, int | float) else None
        figure["layout"] = layout | {"width": None, "height": None, "autosize": True}

        figure_json = json.dumps(figure, separators=(",", ":"))
        figure_json = figure_json.replace("<", "\\u003c")  # A `</script>` in a label would end the script.
        # The iframe's page lies two folders below the site's root.
        script_url = addresses.url(self.plotly_scripts[0].address, root="../../")
        page = PLOTLY_PAGE % (script_url, figure_json)
        artifact = Artifact(name=None, address=self._next_display_address(".html"), content=page.encode())
        return OutputItem("plotly", output, artifact=artifact, height=iframe_height)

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
from site_gen.render.results.printed import Folded, folded
from site_gen.run.result import BlockResult, Output, Result
from site_gen.run.worker.protocol import DESCRIPTION, ERROR, PICTURES, PLOTLY, PLOTLY_SCRIPT, SAVED_AS

SUFFIXES = {kind: suffix for suffix, kind in PICTURES.items()}
SOUND_SUFFIXES = {kind: suffix for suffix, kind in SOUNDS.items()}
SOUND_SUFFIXES |= {"audio/x-wav": ".wav", "audio/mp3": ".mp3"}
KINDS = {PLOTLY: "plotly", ERROR: "error", "text/html": "html", "text/markdown": "markdown"}
KINDS |= {"text/latex": "markdown", **dict.fromkeys(SUFFIXES, "picture")}
KINDS |= {**dict.fromkeys(SOUND_SUFFIXES, "sound"), "application/json": "text", "text/plain": "text"}
# Only a running notebook can show these forms, and the text that comes with them is no substitute.
LIVE_FORM = re.compile(r"application/(?:javascript|pdf|vnd\.(?:jupyter\.widget|vega|bokeh|holoviews))")
DEFAULT_REPR = re.compile(r"<[\w.]+(?: object)?(?: at \w+)?>")
# A map would ask Plotly's servers for its outlines and tiles, which the policy forbids.
PLOTLY_PAGE = """<!doctype html><html lang="und"><meta charset="utf-8"><title>Plotly</title>
<meta http-equiv="Content-Security-Policy"
 content="connect-src data: blob:; img-src data: blob:; font-src data:">
<body style="margin: 0"><div id="plot" style="height: 100vh"></div><script src="%s"></script>
<script>Plotly.newPlot("plot", {...%s, config: {responsive: true, displaylogo: false}})</script></body></html>
"""


@dataclass(frozen=True)
class Shown:
    """One item that a page shows below a block, such as printed text, a picture or a file."""

    kind: str  # "printed", "file", "unavailable", or a value of `KINDS`.
    output: Output | None = None  # A file that no figure was saved as has none.
    text: str = ""
    artifact: Artifact | None = None  # The picture, the file, or the iframe's page of a Plotly figure.
    saved_as: Artifact | None = None
    height: float | None = None  # The height in pixels that a Plotly figure asks for.

    @property
    def folded(self) -> Folded:
        return folded(self.text)

    @property
    def is_incomplete(self) -> bool:
        """Whether all or part of the output needs a running notebook or another host."""
        is_markup = self.kind in ("html", "markdown")
        return self.kind == "unavailable" or (is_markup and bool(REMOVED_CONTENT.search(self.text)))

    @property
    def is_figure(self) -> bool:
        return self.kind in ("picture", "plotly")

    @property
    def file_name(self) -> str | None:
        file = self.saved_as or self.artifact
        return file.name if file else None

    @property
    def origin(self) -> tuple[str, tuple[int, ...]]:
        """The item's kind, and the lines of the script that made it, which are unknown for printed text."""
        return self.kind, self.output.lines if self.output else ()

    @property
    def description(self) -> str:
        """The title and axis labels of a plot, or an empty string."""
        return str(self.output.data.get(DESCRIPTION, "")) if self.output else ""

    @property
    def content(self) -> str | bytes:
        """The text or bytes by which two runs are compared, without the random id of a pandas `Styler`."""
        return self.artifact.content if self.artifact else re.sub(r"\bT_[0-9a-f]{5}", "", self.text)


def best_form(bundle: Mapping[str, object]) -> str | None:
    """Return the richest MIME type in a bundle that a page can show, or None.

    HTML with form inputs, such as scikit-learn's, is skipped because it is unreadable without its styles.
    HTML that needs a script gives way to a picture.
    """
    forms = [form for form in KINDS if form in bundle]
    html = str(bundle.get("text/html", ""))
    has_better_picture = REMOVED_CONTENT.search(html) and SUFFIXES.keys() & forms
    if "<input" in html or has_better_picture:
        forms.remove("text/html")
    if forms == ["text/plain"] and len(bundle) > 1:
        is_placeholder = DEFAULT_REPR.fullmatch(str(bundle["text/plain"]))
        return None if is_placeholder or any(map(LIVE_FORM.match, bundle)) else "text/plain"
    return next(iter(forms), None)


class Outputs:
    """The files and displays of one run, with their addresses.

    Files go below `files_at` and displays below `shown_at`. `published` has artifacts that can be reused.
    """

    def __init__(
        self, result: Result, files_at: str, shown_at: str, published: Iterable[Artifact] = ()
    ) -> None:
        self._published = {(artifact.name, artifact.content): artifact for artifact in published}
        self.addresses = (f"{shown_at}{number}" for number in count(1))
        self.files: dict[str, Artifact] = {}
        # The display of the figure in each file. If several were saved under one name, the file holds the
        # last.
        self.figure_in: dict[str | bytes, Output] = {}
        self.plotly_scripts: list[Artifact] = []
        for block in result.blocks:
            for path, content in block.files.items():
                self.files[path] = self._artifact(path, files_at + path, content)
            for output in block.displays:
                if SAVED_AS in output.data:
                    self.figure_in[output.data[SAVED_AS]] = output
                script = output.data.get(PLOTLY_SCRIPT)
                if isinstance(script, bytes):
                    address = addresses.plotly_script(hash_of(script)[:12])
                    self.plotly_scripts.append(Artifact(None, address, script))

    def of(self, block: BlockResult) -> Iterator[Shown]:
        """Yield what a page shows for a block: its outputs in order, and then its remaining files."""
        yield from filter(None, map(self._shown, block.outputs))
        # The same picture in another format is only a link. A figure's formats may lie in several folders.
        figures = {PurePosixPath(str(path)).stem for path in self.figure_in if path in self.files}
        stems = set()
        for path in block.files:
            file = self.files[path]
            stem = PurePosixPath(file.address).with_suffix("")
            if file.is_picture and stem.name not in figures and stem not in stems:
                stems.add(stem)
                yield Shown("picture", artifact=file, saved_as=file)
            elif file.name not in self.figure_in:
                yield Shown("file", artifact=file)

    def _artifact(self, name: str | None, address: str, content: bytes) -> Artifact:
        """Return the published artifact with this name and content, or else a new one at `address`.

        A file that a variant leaves unchanged is thus published only once.
        """
        return self._published.get((name, content)) or Artifact(name, address, content)

    def _shown(self, output: Output) -> Shown | None:
        """Return how a page shows one output, or None if the output holds nothing to show."""
        file = self._file_of(output)
        if file and file.is_picture:
            return Shown("picture", output, artifact=file, saved_as=file)
        form = best_form(output.data)
        if not form:
            has_content = output.data.keys() - {SAVED_AS, DESCRIPTION, PLOTLY_SCRIPT}
            return Shown("unavailable", output) if has_content else None
        data = output.data[form]
        if form in SOUND_SUFFIXES:
            content = data if isinstance(data, bytes) else base64.b64decode(data)
            sound = self._artifact(None, next(self.addresses) + SOUND_SUFFIXES[form], content)
            return Shown("sound", output, artifact=sound)
        if isinstance(data, bytes):
            picture = self._artifact(None, next(self.addresses) + SUFFIXES.get(form, ""), data)
            return Shown("picture", output, artifact=picture, saved_as=file)
        if form == PLOTLY and self.plotly_scripts:
            return self._as_iframe(output, json.loads(data))
        return Shown("printed" if output.is_printed else KINDS[form], output, data)

    def _file_of(self, output: Output) -> Artifact | None:
        """Return the offered file that holds a displayed figure, or None."""
        path = output.data.get(SAVED_AS)
        if path and self.figure_in[path] is output:
            return self.files.get(str(path))
        return None

    def _as_iframe(self, output: Output, figure: dict[str, Any]) -> Shown:
        """Return a Plotly figure as a page for an iframe.

        The figure fills the iframe, since it would be cut off at a fixed size.
        """
        layout = figure.get("layout") or {}
        height = layout.get("height") if isinstance(layout.get("height"), int | float) else None
        figure["layout"] = layout | {"width": None, "height": None, "autosize": True}
        script = addresses.url(self.plotly_scripts[0].address, "../../")
        page = PLOTLY_PAGE % (script, json.dumps(figure, separators=(",", ":")).replace("<", "\\u003c"))
        artifact = Artifact(None, f"{next(self.addresses)}.html", page.encode())
        return Shown("plotly", output, artifact=artifact, height=height)

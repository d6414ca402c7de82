"""Makes the files of all figures, in parallel, and only those that are not up to date."""

import os
import posixpath
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from site_gen.latex.convert.glossary import BROWSER_IMAGE_SUFFIXES, Glossary, LatexPicture
from site_gen.latex.merge.writer import ImportNeeded, ImportWriter
from site_gen.latex.pictures.engine import Engine, PictureError, is_installed
from site_gen.latex.pictures.images import INPUT_ITEM, assign_image_name
from site_gen.latex.pictures.jobs import Drawing, convert_to_svg
from site_gen.latex.pictures.preamble import make_format, picture_preamble
from site_gen.limits import MB
from site_gen.problems import Place, Problem, Problems
from site_gen.progress import Progress
from site_gen.read.folder import ASSET_LIMIT_MB


@dataclass(frozen=True)
class _PictureRequest:
    """One figure file to make."""

    artwork: LatexPicture | Path  # The picture in the sources, or the file of an included image.
    place: Place
    path: str  # The figure's path from the dictionary's root.
    input_bytes: bytes  # All that the figure's content depends on. For an image, that is its file's content.
    drawing_or_image: Drawing | Path  # A drawing is run through TeX, and an image is copied or converted.

    @property
    def file_name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def is_plain_copy(self) -> bool:
        """Whether the figure is an image that browsers can show as it is."""
        if isinstance(self.drawing_or_image, Drawing):
            return False
        image = self.drawing_or_image
        return image.suffix.lower() in BROWSER_IMAGE_SUFFIXES

    @property
    def input_files(self) -> list[Path]:
        """The image itself, or the data files and images that the picture reads."""
        if isinstance(self.drawing_or_image, Path):
            return [self.drawing_or_image]
        drawing = self.drawing_or_image
        return [*drawing.data_files, *drawing.images.values()]


class PictureBuilder:
    """Draws or copies the figures of an import, and lists their file names in `figures`."""

    def __init__(self, glossary: Glossary, writer: ImportWriter, problems: list[Problem]) -> None:
        self.glossary = glossary
        self.document = glossary.document
        self.writer = writer
        self.problems = problems
        # The file name of each picture that could be drawn or copied.
        self.figures: dict[LatexPicture | Path, str] = {}
        self.notes: list[Problem] = []  # Each note names a package or line that the preamble had to drop.
        self.lacked_tex = False  # This becomes true if a figure needs TeX and TeX is not installed.
        self._taken_image_names: set[str] = set()

        # Every picture depends on the preamble and on the authors' own packages.
        preamble = "\n".join(statement.text for statement in picture_preamble(self.document))
        package_contents = b"".join(file.read_bytes() for file in self.document.packages)
        self._preamble_input_bytes = preamble.encode() + package_contents

    def make(self, place_by_artwork: Mapping[LatexPicture | Path, Place], progress: Progress) -> None:
        """Make the file of each picture or image, unless it is up to date."""
        tex_requests = []
        for artwork, place in place_by_artwork.items():
            request = self._make_request(artwork, place)
            if request is None:
                continue
            if request.is_plain_copy:
                self._write_figure(request, content=request.input_bytes)  # An image's input is its content.
            elif self._is_up_to_date(request):
                self._record_figure(request)
                has_someone_edited_file = not self.writer.is_as_imported(request.path)
                if has_someone_edited_file:
                    self.writer.report_not_overwritten(request.path)
            else:
                tex_requests.append(request)
        if tex_requests:
            self._make_with_tex(tex_requests, progress)

    def _make_with_tex(self, requests: list[_PictureRequest], progress: Progress) -> None:
        """Make the figures that need TeX, or report for each of them why TeX cannot run."""
        # A dry run only finds out whether an import would change anything. Any file that these requests have
        # already is outdated, so the dry run counts it as a change without redrawing it.
        if self.writer.is_dry_run and any(self._has_file(request) for request in requests):
            raise ImportNeeded
        try:
            self._run_tex(requests, progress)
        except PictureError as failure:  # TeX is missing, or the preamble that all pictures share has failed.
            for request in requests:
                self._report_failure(request, failure)

    def _is_up_to_date(self, request: _PictureRequest) -> bool:
        """Return whether a figure's file exists, and an earlier import made it from the same input."""
        has_same_input = self.writer.matches_recorded_hash(request.path, request.input_bytes, item=INPUT_ITEM)
        return has_same_input and self._has_file(request)

    def _make_request(self, artwork: LatexPicture | Path, place: Place) -> _PictureRequest | None:
        """Return the request for a picture or image, or report a problem and return None."""
        try:
            if isinstance(artwork, Path):
                return self._request_for_image(artwork, place)
            return self._request_for_picture(artwork, place)
        except Problems as failure:
            self.problems += failure.problems
        except OSError as error:
            self.problems.append(Problem(place, f"{error.filename} cannot be read: {error.strerror}"))
        return None

    def _request_for_image(self, image: Path, place: Place) -> _PictureRequest:
        """Return the request to copy or convert an included image."""
        file_name = assign_image_name(image, self._taken_image_names, self.writer)
        path = f"{self.writer.folder}/figures/{file_name}"
        return _PictureRequest(image, place, path, input_bytes=image.read_bytes(), drawing_or_image=image)

    def _request_for_picture(self, picture: LatexPicture, place: Place) -> _PictureRequest:
        """Return the request to draw a picture with TeX."""
        drawing = Drawing.of(picture, place, self.glossary)
        path = f"{self.writer.folder}/figures/{picture.name}"
        # The next import redraws the picture if the hash of these bytes has changed. So they hold all that
        # TeX reads: the preamble that the pictures share, and this picture's own source, data and images.
        all_tex_input = self._preamble_input_bytes + drawing.input_bytes
        return _PictureRequest(picture, place, path, input_bytes=all_tex_input, drawing_or_image=drawing)

    def _run_tex(self, requests: list[_PictureRequest], progress: Progress) -> None:
        """Compile the preamble once, and then draw or convert the figures in parallel."""
        if not is_installed():
            self.lacked_tex = True
            raise PictureError("TeX is not installed")

        progress(0, len(requests), "preamble")
        with TemporaryDirectory(prefix="site-gen-") as temp_dir, ThreadPoolExecutor(os.cpu_count()) as pool:
            engine = Engine(self.document.folders, Path(temp_dir))
            format_file = make_format(engine, self.document, self.notes)
            request_by_future = {
                pool.submit(_make_svg, request.drawing_or_image, engine, format_file): request
                for request in requests
            }
            try:
                for done_count, future in enumerate(as_completed(request_by_future), start=1):
                    request = request_by_future[future]
                    self._write_or_report(request, future)
                    progress(done_count, len(requests), request.file_name)
            finally:
                pool.shutdown(cancel_futures=True)  # Ctrl-C then need not wait for all pictures.

    def _write_or_report(self, request: _PictureRequest, svg_future: Future[bytes]) -> None:
        """Write the SVG that was made for a request, or report why it could not be made."""
        try:
            self._write_figure(request, svg_future.result())
        except PictureError as failure:
            self._report_failure(request, failure)

    def _write_figure(self, request: _PictureRequest, content: bytes) -> None:
        """Write and record a figure's file, or report that it is too large."""
        if len(content) > ASSET_LIMIT_MB * MB:
            self._report_failure(request, PictureError(f"it is larger than {ASSET_LIMIT_MB} MB"))
            return
        self._record_figure(request)
        self.writer.write(request.path, content)

    def _record_figure(self, request: _PictureRequest) -> None:
        """Record that a figure's file is available, and what it was made from."""
        self.figures[request.artwork] = request.file_name
        self.writer.record_hash(request.path, request.input_bytes, item=INPUT_ITEM)
        self.writer.owned_names.add(request.path)

        if request.input_files:
            hash_by_file = self.document.folders.file_hashes
            self.writer.record.drawn_from[request.path] = {
                os.path.relpath(file, self.writer.root): hash_by_file[file] for file in request.input_files
            }

    def _report_failure(self, request: _PictureRequest, failure: PictureError) -> None:
        """Report that a figure could not be made, and keep its earlier file if there is one."""
        if self._has_file(request):
            outcome = "stays as an earlier import made it"
            self.figures[request.artwork] = request.file_name
            self.writer.owned_names.add(request.path)
        else:
            outcome = "stays as source"
        line = request.place.line + failure.line - 1  # The failure counts lines from the picture's first.
        place = Place(request.place.path, line)
        self.problems.append(Problem(place, f"this picture {outcome}: {failure}"))

    def _has_file(self, request: _PictureRequest) -> bool:
        return (self.writer.root / request.path).is_file()


def _make_svg(drawing_or_image: Drawing | Path, engine: Engine, format_file: Path) -> bytes:
    """Draw a picture or convert an image in a new temporary folder, and return the SVG."""
    folder = Path(mkdtemp(dir=engine.temp_dir))
    if isinstance(drawing_or_image, Path):
        return convert_to_svg(drawing_or_image, engine, folder)
    return drawing_or_image.draw(engine, folder, format_file)

"""Makes the files of all figures, in parallel, and only those that are not up to date."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from site_gen.latex.convert.glossary import FOR_BROWSERS, Glossary, LatexPicture
from site_gen.latex.merge.writer import ImportNeeded, ImportWriter
from site_gen.latex.pictures.engine import Engine, PictureError, is_installed
from site_gen.latex.pictures.images import image_name
from site_gen.latex.pictures.jobs import Drawing, converted
from site_gen.latex.pictures.preamble import make_format, statements
from site_gen.limits import MB
from site_gen.problems import Place, Problem, Problems
from site_gen.progress import Progress
from site_gen.read.folder import ASSET_LIMIT_MB


@dataclass(frozen=True)
class _PictureRequest:
    """One figure file to make. `recipe` is all the input that the file's content depends on."""

    artwork: LatexPicture | Path
    place: Place
    path: str
    recipe: bytes
    job: Drawing | Path

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class PictureBuilder:
    """Draws or copies the figures of an import, and lists their file names in `figures`."""

    def __init__(self, glossary: Glossary, writer: ImportWriter, problems: list[Problem]) -> None:
        self.glossary, self.document = glossary, glossary.document
        self.writer, self.problems = writer, problems
        # The file name of each picture that could be drawn or copied.
        self.figures: dict[LatexPicture | Path, str] = {}
        self.notes: list[Problem] = []  # These say what the pictures are drawn without.
        self.lacked_tex = False
        self._taken: set[str] = set()
        tex = "\n".join(statement.text for statement in statements(self.document))
        self._preamble = tex.encode() + b"".join(file.read_bytes() for file in self.document.packages)

    def make(self, wanted: Mapping[LatexPicture | Path, Place], progress: Progress) -> None:
        """Make the file of each wanted picture or image, unless it is up to date."""
        for_tex = []
        for artwork, place in wanted.items():
            request = self._request(artwork, place)
            if request is None:
                continue
            if isinstance(request.job, Path) and request.job.suffix.lower() in FOR_BROWSERS:
                self._write_figure(request, request.recipe)  # An image's recipe is its own content.
            elif self.writer.has(request.path, request.recipe, "source") and self._exists(request):
                self._record_figure(request)
                if not self.writer.is_untouched(request.path):
                    self.writer.leave(request.path)
            else:
                for_tex.append(request)
        if self.writer.is_trial and any(map(self._exists, for_tex)):
            raise ImportNeeded
        if for_tex:
            try:
                self._run_tex(for_tex, progress)
            except PictureError as failure:
                for request in for_tex:
                    self._fail(request, failure)

    def _request(self, artwork: LatexPicture | Path, place: Place) -> _PictureRequest | None:
        """Return the request for a picture or image, or report a problem and return None."""
        folder = f"{self.writer.folder}/figures"
        try:
            if isinstance(artwork, Path):
                name = image_name(artwork, self._taken, self.writer)
                return _PictureRequest(artwork, place, f"{folder}/{name}", artwork.read_bytes(), artwork)
            drawing = Drawing.of(artwork, place, self.glossary)
            return _PictureRequest(
                artwork, place, f"{folder}/{artwork.name}", self._preamble + drawing.recipe, drawing
            )
        except Problems as failure:
            self.problems += failure.problems
        except OSError as error:
            self.problems.append(Problem(place, f"{error.filename} cannot be read: {error.strerror}"))
        return None

    def _run_tex(self, requests: list[_PictureRequest], progress: Progress) -> None:
        """Compile the preamble once, and then draw or convert the figures in parallel."""
        if not is_installed():
            self.lacked_tex = True
            raise PictureError("TeX is not installed")
        progress(0, len(requests), "preamble")
        with TemporaryDirectory(prefix="site-gen-") as temp_dir, ThreadPoolExecutor(os.cpu_count()) as pool:
            engine = Engine(self.document.folders, Path(temp_dir))
            preamble = make_format(engine, self.document, self.notes)

            def run(job: Drawing | Path) -> bytes:
                folder = Path(mkdtemp(dir=engine.temp_dir))
                if isinstance(job, Path):
                    return converted(job, engine, folder)
                return job.draw(engine, folder, preamble)

            futures = {pool.submit(run, request.job): request for request in requests}
            try:
                for done, future in enumerate(as_completed(futures), 1):
                    request = futures[future]
                    try:
                        self._write_figure(request, future.result())
                    except PictureError as failure:
                        self._fail(request, failure)
                    progress(done, len(requests), request.name)
            finally:
                pool.shutdown(cancel_futures=True)  # Ctrl-C then need not wait for all pictures.

    def _write_figure(self, request: _PictureRequest, content: bytes) -> None:
        """Write and record a figure's file, or report that it is too large."""
        if len(content) > ASSET_LIMIT_MB * MB:
            self._fail(request, PictureError(f"it is larger than {ASSET_LIMIT_MB} MB"))
            return
        self._record_figure(request)
        self.writer.write(request.path, content)

    def _record_figure(self, request: _PictureRequest) -> None:
        """Record that a figure's file is available, and what it was made from."""
        writer, read = self.writer, self.document.folders.read
        writer.note(request.path, request.recipe, "source")
        writer.owns.add(request.path)
        self.figures[request.artwork] = request.name
        job = request.job
        files = [job] if isinstance(job, Path) else [*job.data, *job.images.values()]
        if files:
            writer.record.drawn_from[request.path] = {
                os.path.relpath(file, writer.root): read[file] for file in files
            }

    def _fail(self, request: _PictureRequest, failure: PictureError) -> None:
        """Report that a figure could not be made, and keep its earlier file if there is one."""
        outcome = "stays as source"
        if self._exists(request):
            outcome = "stays as an earlier import made it"
            self.figures[request.artwork] = request.name
            self.writer.owns.add(request.path)
        place = Place(request.place.path, request.place.line + failure.line - 1)
        self.problems.append(Problem(place, f"this picture {outcome}: {failure}"))

    def _exists(self, request: _PictureRequest) -> bool:
        return (self.writer.root / request.path).is_file()

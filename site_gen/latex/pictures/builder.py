"""Makes the files of all figures, in parallel, and only those that are not up to date."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from site_gen.latex.convert.glossary import Glossary, LatexPicture
from site_gen.latex.merge.writer import ImportWriter
from site_gen.latex.pictures.engine import Engine, PictureError, is_installed
from site_gen.latex.pictures.images import FOR_BROWSERS, image_name
from site_gen.latex.pictures.jobs import Drawing, converted
from site_gen.latex.pictures.preamble import make_format, statements
from site_gen.limits import MB
from site_gen.problems import Place, Problem, Problems
from site_gen.progress import Progress
from site_gen.read.folder import ASSET_LIMIT_MB


@dataclass(frozen=True)
class _PictureRequest:
    artwork: LatexPicture | Path
    place: Place
    path: str
    recipe: bytes
    job: Drawing | Path

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class PictureBuilder:
    def __init__(self, glossary: Glossary, writer: ImportWriter, problems: list[Problem]) -> None:
        self.glossary, self.document = glossary, glossary.document
        self.writer, self.problems = writer, problems
        # Each picture that could be drawn or copied has its file's name.
        self.figures: dict[LatexPicture | Path, str] = {}
        self.lacked_tex = False
        self._taken: set[str] = set()
        tex = "\n".join(statement.text for statement in statements(self.document))
        self._preamble = tex.encode() + b"".join(file.read_bytes() for file in self.document.packages)

    def make(self, wanted: Mapping[LatexPicture | Path, Place], progress: Progress) -> None:
        for_tex = []
        for order in filter(None, (self._order(*each) for each in wanted.items())):
            if isinstance(order.job, Path) and order.job.suffix.lower() in FOR_BROWSERS:
                self._deliver(order, order.recipe)
            elif self.writer.has(order.path, order.recipe, "source") and self._exists(order):
                self._arrived(order)
                if not self.writer.is_untouched(order.path):
                    self.writer.leave(order.path)
            else:
                for_tex.append(order)
        if for_tex:
            try:
                self._run_tex(for_tex, progress)
            except PictureError as failure:
                for order in for_tex:
                    self._fail(order, failure)

    def _order(self, artwork: LatexPicture | Path, place: Place) -> _PictureRequest | None:
        folder = f"{self.writer.folder}/figures"
        try:
            if isinstance(artwork, Path):
                name = image_name(artwork, self._taken, self.writer)
                return _PictureRequest(artwork, place, f"{folder}/{name}", artwork.read_bytes(), artwork)
            drawing = Drawing.of(artwork, self.glossary)
            return _PictureRequest(
                artwork, place, f"{folder}/{artwork.name}", self._preamble + drawing.recipe, drawing
            )
        except Problems as found:
            self.problems += found.problems
        except OSError as error:
            self.problems.append(Problem(place, f"{error.filename} cannot be read: {error.strerror}"))
        return None

    def _run_tex(self, orders: list[_PictureRequest], progress: Progress) -> None:
        if not is_installed():
            self.lacked_tex = True
            raise PictureError("TeX is not installed")
        progress(0, len(orders), "preamble")
        with TemporaryDirectory(prefix="site-gen-") as workshop, ThreadPoolExecutor(os.cpu_count()) as pool:
            engine = Engine(self.document.folders, Path(workshop))
            preamble = make_format(engine, self.document, self.problems)

            def run(job: Drawing | Path) -> bytes:
                folder = Path(mkdtemp(dir=engine.workshop))
                if isinstance(job, Path):
                    return converted(job, engine, folder)
                return job.draw(engine, folder, preamble)

            futures = {pool.submit(run, order.job): order for order in orders}
            try:
                for done, future in enumerate(as_completed(futures), 1):
                    try:
                        self._deliver(futures[future], future.result())
                    except PictureError as failure:
                        self._fail(futures[future], failure)
                    progress(done, len(orders), futures[future].name)
            finally:
                pool.shutdown(cancel_futures=True)  # Ctrl-C then need not wait for all pictures.

    def _deliver(self, order: _PictureRequest, content: bytes) -> None:
        if len(content) > ASSET_LIMIT_MB * MB:
            self._fail(order, PictureError(f"it is larger than {ASSET_LIMIT_MB} MB"))
            return
        self._arrived(order)
        self.writer.write(order.path, content)

    def _arrived(self, order: _PictureRequest) -> None:
        writer, read = self.writer, self.document.folders.read
        writer.note(order.path, order.recipe, "source")
        writer.owns.add(order.path)
        self.figures[order.artwork] = order.name
        if data := order.job.data if isinstance(order.job, Drawing) else []:
            writer.record.drawn_from[order.path] = {
                os.path.relpath(file, writer.root): read[file] for file in data
            }

    def _fail(self, order: _PictureRequest, failure: PictureError) -> None:
        outcome = "stays as source"
        if self._exists(order):
            outcome, self.figures[order.artwork] = "stays as an earlier import made it", order.name
            self.writer.owns.add(order.path)
        place = Place(order.place.path, order.place.line + failure.line - 1)
        self.problems.append(Problem(place, f"this picture {outcome}: {failure}"))

    def _exists(self, order: _PictureRequest) -> bool:
        return (self.writer.root / order.path).is_file()

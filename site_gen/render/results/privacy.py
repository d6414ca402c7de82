"""Decides what a reader may see of one run.

Three things are kept from readers: the files that a demo does not offer, the results of a block whose output
a tag removes, and the text of an error that may quote private data.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from posixpath import normpath, splitext

from site_gen.run.result import BlockResult, Failure, Output, Result
from site_gen.run.worker.protocol import ERROR, ERROR_CLASS, PICTURES, PLOTLY_SCRIPT, SAVED_AS


@dataclass(frozen=True)
class Privacy:
    """The tags and options of a demo that keep something from readers."""

    removed_blocks: tuple[int, ...]  # A tag removes the output of the blocks with these indexes.
    outputs: tuple[str, ...] | None  # These patterns name the files that the demo offers.
    reads_private_data: bool

    def public_result(self, result: Result) -> Result:
        """Return what a reader may see of the demo's default run."""
        result = self.with_offered_files(result)
        if not self.removed_blocks:
            return result
        # A removed block can save a figure that another block shows.
        shown_files: set[str | bytes | None] = set()
        for index, block in enumerate(result.blocks):
            if index not in self.removed_blocks:
                shown_files.update(output.data.get(SAVED_AS) for output in block.outputs)
        blocks = list(result.blocks)
        for index in self.removed_blocks:
            blocks[index] = _emptied(blocks[index], shown_files)
        failure = result.failure
        if failure and failure.block in self.removed_blocks:
            failure = _without_message(failure)
        return replace(result, blocks=tuple(blocks), failure=failure)

    def public_variant(self, result: Result) -> Result:
        """Return what a reader may see of a variant, whose errors may quote data that no author has seen."""
        result = self.public_result(result)
        if not self.reads_private_data:
            return result
        blocks = []
        for block in result.blocks:
            blocks.append(replace(block, outputs=tuple(map(_without_error_text, block.outputs))))
        if not result.failure:
            return replace(result, blocks=tuple(blocks))
        # `sys.exit("…")` and a child process print their errors.
        failed = blocks[result.failure.block]
        blocks[result.failure.block] = replace(failed, outputs=tuple(failed.displays))
        return replace(result, blocks=tuple(blocks), failure=_without_message(result.failure))

    def offers(self, path: str, result: Result) -> bool:
        if self.outputs is not None:
            return any(matches_glob(path, pattern) for pattern in self.outputs)
        # Any other file could be a copy of the private data that the demo reads.
        return not self.reads_private_data or path in result.figure_files

    def with_offered_files(self, result: Result) -> Result:
        """Return a result in which the files that the demo does not offer are held back."""
        private = {}
        for block in result.blocks:
            for path, content in block.files.items():
                if not self.offers(path, result):
                    private[path] = content
        if not private:
            return result
        blocks = []
        for block in result.blocks:
            outputs = tuple(_with_picture(output, private) for output in block.outputs)
            offered = {path: content for path, content in block.files.items() if path not in private}
            held_back = tuple(path for path in block.files if path in private)
            blocks.append(replace(block, outputs=outputs, files=offered, held_back=held_back))
        return replace(result, blocks=tuple(blocks))


def _emptied(block: BlockResult, shown_files: set[str | bytes | None]) -> BlockResult:
    """Return a removed block's result, with only what the page needs for other blocks and for claims."""
    plotly_scripts = []
    for output in block.outputs:
        if PLOTLY_SCRIPT in output.data:
            plotly_scripts.append(Output({PLOTLY_SCRIPT: output.data[PLOTLY_SCRIPT]}))
    files = {path: content for path, content in block.files.items() if path in shown_files}
    removed_files = [path for path in block.files if path not in files]
    return BlockResult(
        outputs=tuple(plotly_scripts),
        files=files,
        held_back=(*block.held_back, *removed_files),
        hidden_checks=block.checks,
        raised=block.raised,
    )


def _without_message(failure: Failure) -> Failure:
    """Return a failure that names only its exception's class. Any other failure is in our own words."""
    return replace(failure, summary=failure.exception or failure.summary, traceback="")


def _without_error_text(output: Output) -> Output:
    if ERROR not in output.data:
        return output
    return replace(output, data={ERROR: output.data[ERROR_CLASS]})


def _with_picture(output: Output, private: dict[str, bytes]) -> Output:
    """Return a display that no longer needs a private file. A figure is shown even if its file is private."""
    path = str(output.data.get(SAVED_AS))
    _, suffix = splitext(path)
    mime_type = PICTURES.get(suffix.lower())
    if not mime_type or path not in private:
        return output
    return replace(output, data={mime_type: private[path]} | output.data)


def matches_glob(path: str, pattern: str) -> bool:
    """Return whether a glob matches a file or a folder above it. Only `**` reaches into subfolders."""
    normalized = normpath(pattern.strip().replace("\\", "/"))
    return _match_parts(path.split("/"), normalized.split("/"))


def _match_parts(names: Sequence[str], patterns: Sequence[str]) -> bool:
    if not patterns:
        return True
    if not names:
        return False
    if patterns[0] == "**":
        return any(_match_parts(names[start:], patterns[1:]) for start in range(len(names)))
    is_match = names[0] == patterns[0] or fnmatchcase(names[0], patterns[0])
    return is_match and _match_parts(names[1:], patterns[1:])

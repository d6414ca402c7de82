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
        shown_paths = self._paths_shown_by_visible_blocks(result)
        blocks = list(result.blocks)
        for index in self.removed_blocks:
            blocks[index] = _with_output_removed(blocks[index], shown_paths)

        failure = result.failure
        if failure and failure.block in self.removed_blocks:
            failure = _without_message(failure)
        return replace(result, blocks=tuple(blocks), failure=failure)

    def _paths_shown_by_visible_blocks(self, result: Result) -> set[str]:
        """Return the paths of the saved figures that are displayed by blocks whose output is not removed."""
        paths = set()
        for index, block in enumerate(result.blocks):
            if index in self.removed_blocks:
                continue
            for output in block.outputs:
                if SAVED_AS in output.data:
                    paths.add(str(output.data[SAVED_AS]))
        return paths

    def public_variant(self, result: Result) -> Result:
        """Return what a reader may see of a variant, whose errors may quote data that no author has seen."""
        result = self.public_result(result)
        if not self.reads_private_data:
            return result

        blocks = []
        for block in result.blocks:
            outputs = tuple(_without_error_text(output) for output in block.outputs)
            blocks.append(replace(block, outputs=outputs))

        failure = result.failure
        if failure:
            # The failed block keeps only its displays, such as figures. Its printed text may hold the error,
            # since `sys.exit("…")` and child processes print theirs.
            failed_block = blocks[failure.block]
            blocks[failure.block] = replace(failed_block, outputs=tuple(failed_block.displays))
            failure = _without_message(failure)
        return replace(result, blocks=tuple(blocks), failure=failure)

    def offers(self, path: str, result: Result) -> bool:
        """Return whether readers may download a file that the run wrote."""
        offered_patterns = self.outputs  # This is None if the demo has no `outputs` option.
        if offered_patterns is not None:
            return any(matches_glob(path, pattern) for pattern in offered_patterns)
        if self.reads_private_data:
            # Any file but a figure could be a copy of the private data.
            return path in result.figure_files
        return True

    def with_offered_files(self, result: Result) -> Result:
        """Return a result with the content of only those files that readers may download."""
        private_files = {}
        for block in result.blocks:
            for path, content in block.files.items():
                if not self.offers(path, result):
                    private_files[path] = content
        if not private_files:
            return result

        blocks = tuple(_without_private_files(block, private_files) for block in result.blocks)
        return replace(result, blocks=blocks)


def _without_private_files(block: BlockResult, private_files: dict[str, bytes]) -> BlockResult:
    """Return a block's result without its private files. Only their paths remain, in `unoffered_paths`.

    A figure that was saved in such a file is still shown, since its picture moves into the output.
    """
    outputs = tuple(_with_embedded_picture(output, private_files) for output in block.outputs)
    offered_files = {path: content for path, content in block.files.items() if path not in private_files}
    private_paths = tuple(path for path in block.files if path in private_files)
    return replace(block, outputs=outputs, files=offered_files, unoffered_paths=private_paths)


def _with_output_removed(block: BlockResult, shown_paths: set[str]) -> BlockResult:
    """Return a block's result with only what the page needs for other blocks and for claims.

    Plotly's script stays, and so do the files at `shown_paths`, since other blocks display them. Of all other
    files only the paths remain. The checks become hidden ones, which claims can still cite.
    """
    plotly_scripts = []
    for output in block.outputs:
        if PLOTLY_SCRIPT in output.data:
            plotly_scripts.append(Output({PLOTLY_SCRIPT: output.data[PLOTLY_SCRIPT]}))
    needed_files = {path: content for path, content in block.files.items() if path in shown_paths}
    removed_paths = [path for path in block.files if path not in needed_files]
    return BlockResult(
        outputs=tuple(plotly_scripts),
        files=needed_files,
        unoffered_paths=(*block.unoffered_paths, *removed_paths),
        hidden_checks=block.checks,
        raised=block.raised,
    )


def _without_message(failure: Failure) -> Failure:
    """Return a failure without its traceback, and with only the class name of its exception as its summary.

    A failure that is no exception keeps its summary, since site-gen wrote that and not the demo.
    """
    summary = failure.exception or failure.summary
    return replace(failure, summary=summary, traceback="")


def _without_error_text(output: Output) -> Output:
    """Return an error output with only its exception's class name, and any other output unchanged."""
    if ERROR not in output.data:
        return output
    return replace(output, data={ERROR: output.data[ERROR_CLASS]})


def _with_embedded_picture(output: Output, private_files: dict[str, bytes]) -> Output:
    """Return an output that holds its picture itself, if that was saved in a private file.

    A page shows a figure even if its file is not offered.
    """
    if SAVED_AS not in output.data:
        return output
    path = str(output.data[SAVED_AS])
    _, suffix = splitext(path)
    mime_type = PICTURES.get(suffix.lower())  # For example, ".png" gives "image/png", and ".csv" gives None.
    if not mime_type or path not in private_files:
        return output
    bundle: dict[str, str | bytes] = {mime_type: private_files[path]}
    bundle.update(output.data)  # An output that already holds a picture of this type keeps its own.
    return replace(output, data=bundle)


def matches_glob(path: str, pattern: str) -> bool:
    """Return whether a glob matches a file or a folder above it. Only `**` reaches into subfolders."""
    normal_pattern = normpath(pattern.strip().replace("\\", "/"))
    return _names_match(path.split("/"), normal_pattern.split("/"))


def _names_match(names: Sequence[str], patterns: Sequence[str]) -> bool:
    """Return whether the first names of a path match the parts of a glob. Both are split at their slashes.

    `["out", "a", "b.csv"]` matches `["out"]` and `["**", "*.csv"]`, but not `["*.csv"]`.
    """
    if not patterns:
        return True
    if not names:
        return False
    name, *later_names = names
    pattern, *later_patterns = patterns
    if pattern == "**":  # This stands for any number of folders.
        tails_of_path = [names[start:] for start in range(len(names))]
        return any(_names_match(tail, later_patterns) for tail in tails_of_path)
    # A name such as `a[1].csv` equals itself, but does not match itself as a glob.
    name_matches = name == pattern or fnmatchcase(name, pattern)
    return name_matches and _names_match(later_names, later_patterns)

"""When the LaTeX of each entry was written, by which a build finds translations that are out of date."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from site_gen.git import git
from site_gen.latex.convert.entries import ImportedEntry
from site_gen.latex.scan.source import Source
from site_gen.read.history import history_of
from site_gen.read.import_record import content_hash

# This matches the start of one line's record in `git blame --line-porcelain`: `<hash> 3 5`, two lines about
# the author, and `author-time 1700000000`.
BLAMED_LINE = re.compile(r"^(?P<commit>\w{40,}) \d+ (?P<line>\d+).*\n.*\n.*\nauthor-time (?P<time>\d+)", re.M)


class _ChangedEntry(NamedTuple):
    """An entry whose LaTeX differs from what the record knows, and the hash of that LaTeX."""

    key: str
    digest: str
    source: Source


def edit_times(
    entries: Iterable[ImportedEntry], recorded_edits: Mapping[str, tuple[str, int]], *, is_translation: bool
) -> dict[str, tuple[str, int]]:
    """Return the hash and the edit time of each entry whose LaTeX has changed, keyed by entry key.

    `recorded_edits` has the same form, and is what `ImportRecord.edited` holds from earlier imports.
    """
    new_edits = {}
    changed_entries_by_path: dict[str, list[_ChangedEntry]] = defaultdict(list)
    recorded_digests = {key: digest for key, (digest, _) in recorded_edits.items()}
    recorded_times = {key: time for key, (_, time) in recorded_edits.items()}
    time_by_digest = dict(recorded_edits.values())
    for entry in entries:
        digest = _latex_hash(entry, is_translation=is_translation)
        is_renamed = entry.key not in recorded_edits and digest in time_by_digest
        if is_renamed:  # Renaming a key is no edit of the text.
            new_edits[entry.key] = digest, time_by_digest[digest]
        elif digest != recorded_digests.get(entry.key):
            source = entry.term.source
            changed_entries_by_path[source.place.path].append(_ChangedEntry(entry.key, digest, source))

    for path, changed_entries in changed_entries_by_path.items():
        file = Path(path).resolve()
        new_edits |= _edits_in_file(file, changed_entries, recorded_times, is_translation=is_translation)
    return new_edits


def _latex_hash(entry: ImportedEntry, *, is_translation: bool) -> str:
    """Return a hash of an entry's LaTeX, which changes with each edit that counts.

    In a translation, a new comment counts as an edit, so that a translator can confirm a text unchanged.
    """
    if is_translation:
        text = entry.term.source.text
    else:
        text = " ".join(value.word for value in entry.term.fields.values())
    return content_hash(text.encode())


def _edits_in_file(
    file: Path,
    changed_entries: list[_ChangedEntry],
    recorded_times: Mapping[str, int],
    *,
    is_translation: bool,
) -> dict[str, tuple[str, int]]:
    """Return the hash and edit time of each changed entry of one file, or nothing if git has no dates."""
    time_by_line = _line_times(file, [entry.source for entry in changed_entries])
    if not time_by_line:
        return {}

    edits = {}
    for key, digest, source in changed_entries:
        line_numbers = _line_numbers(source, with_blanks_and_comments=is_translation)
        edit_time = max(time_by_line.get(number, 0) for number in line_numbers)
        if key in recorded_times:
            has_newer_line = edit_time > recorded_times[key] or edit_time == _uncommitted_time(file)
            # No remaining line shows that another was deleted, so the file's last edit stands in.
            if not has_newer_line:
                times_of_whole_file = _line_times(file, parts=[])
                edit_time = max(times_of_whole_file.values())
        edits[key] = digest, edit_time
    return edits


def _line_numbers(source: Source, *, with_blanks_and_comments: bool) -> Iterator[int]:
    """Yield the numbers that the lines of a source have in its file."""
    for number, line in enumerate(source.text.split("\n"), start=source.place.line):
        has_content = bool(line.strip("% \t"))  # Of a comment, a source keeps only the %.
        if has_content or with_blanks_and_comments:
            yield number


def _line_times(file: Path, parts: Sequence[Source]) -> dict[int, int]:
    """Return the author date of each line in these parts of a file, or in all of it if none is given.

    The dates are keyed by line number. Without git's whole history, there are none.
    """
    if not history_of(file.parent).head:
        return {}
    line_ranges = [f"-L{part.place.line},+{len(part.text.splitlines())}" for part in parts]
    # With -w, -M and -C, a line keeps its date when it is only indented, moved or copied.
    blame = git(file.parent, "blame", "--line-porcelain", "-w", "-M", "-C", *line_ranges, "--", file.name)

    uncommitted_time = _uncommitted_time(file)
    time_by_line = {}
    for record in BLAMED_LINE.finditer(blame or ""):
        is_committed = bool(record["commit"].strip("0"))  # Git blames other lines on a hash of zeros.
        line_number = int(record["line"])
        time_by_line[line_number] = int(record["time"]) if is_committed else uncommitted_time
    return time_by_line


def _uncommitted_time(file: Path) -> int:
    """Return the date that all uncommitted lines share, which is just after that of the last commit."""
    last_commit_time = git(file.parent, "log", "-1", "--no-show-signature", "--format=%at")
    return int(last_commit_time or 0) + 1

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
WHOLE_FILE = ()  # Without any ranges of lines, `git blame` dates all of them.


class _ChangedEntry(NamedTuple):
    """An entry whose LaTeX differs from what the record knows."""

    key: str
    latex_hash: str
    source: Source
    recorded_time: int | None  # The time of its previous edit, or None if the record lacks the key.


def edit_times(
    entries: Iterable[ImportedEntry], recorded_edits: Mapping[str, tuple[str, int]], *, is_translation: bool
) -> dict[str, tuple[str, int]]:
    """Return the hash and the edit time of each entry whose LaTeX has changed, keyed by entry key.

    `recorded_edits` has the hashes and times from earlier imports, in the same form.
    """
    recorded_hash_and_time_pairs = recorded_edits.values()
    recorded_time_by_hash = dict(recorded_hash_and_time_pairs)
    new_edits = {}
    edited_entries_by_path: dict[str, list[_ChangedEntry]] = defaultdict(list)
    for entry in _changed_entries(entries, recorded_edits, is_translation=is_translation):
        is_renamed = entry.key not in recorded_edits and entry.latex_hash in recorded_time_by_hash
        if is_renamed:  # Known LaTeX under a new key keeps its time.
            new_edits[entry.key] = entry.latex_hash, recorded_time_by_hash[entry.latex_hash]
        else:
            edited_entries_by_path[entry.source.place.path].append(entry)

    for path, edited_entries in edited_entries_by_path.items():
        new_edits |= _edits_in_file(Path(path).resolve(), edited_entries, is_translation=is_translation)
    return new_edits


def _changed_entries(
    entries: Iterable[ImportedEntry], recorded_edits: Mapping[str, tuple[str, int]], *, is_translation: bool
) -> Iterator[_ChangedEntry]:
    """Yield each entry that is new, or whose LaTeX has another hash than the recorded one."""
    for entry in entries:
        latex_hash = _latex_hash(entry, is_translation=is_translation)
        recorded_hash, recorded_time = recorded_edits.get(entry.key, (None, None))
        if latex_hash != recorded_hash:
            yield _ChangedEntry(entry.key, latex_hash, entry.term.source, recorded_time)


def _latex_hash(entry: ImportedEntry, *, is_translation: bool) -> str:
    """Return a hash of an entry's LaTeX. Comments and spacing count only in a translation.

    A translator can thus add a comment to confirm that a text needs no change.
    """
    if is_translation:
        return content_hash(entry.term.source.text.encode())
    fields_without_comments = [value.collapsed_text for value in entry.term.fields.values()]
    return content_hash(" ".join(fields_without_comments).encode())


def _edits_in_file(
    file: Path, changed_entries: list[_ChangedEntry], *, is_translation: bool
) -> dict[str, tuple[str, int]]:
    """Return the hash and edit time of each changed entry of one file, or nothing if git has no dates."""
    time_by_line = _line_times(file, parts=[entry.source for entry in changed_entries])
    if not time_by_line:
        return {}

    edits = {}
    for entry in changed_entries:
        # A comment counts as an edit of a translation, since a translator may add one to confirm the text.
        line_numbers = _line_numbers(entry.source, with_blanks_and_comments=is_translation)
        newest_line_time = max(time_by_line.get(number, 0) for number in line_numbers)
        if _has_only_lost_lines(entry, newest_line_time, file):
            # Git cannot date a deleted line, so the newest line of the whole file gives the time.
            edit_time = max(_line_times(file, parts=WHOLE_FILE).values())
        else:
            edit_time = newest_line_time
        edits[entry.key] = entry.latex_hash, edit_time
    return edits


def _has_only_lost_lines(entry: _ChangedEntry, newest_line_time: int, file: Path) -> bool:
    """Return whether an entry was changed only by deleting lines, since none of its lines is new."""
    if entry.recorded_time is None:  # The whole entry is new.
        return False
    if newest_line_time > entry.recorded_time:
        return False
    # An uncommitted line may be new although it looks old, because its time is just after the last commit,
    # no matter when it was typed.
    has_uncommitted_line = newest_line_time == _uncommitted_time(file)
    return not has_uncommitted_line


def _line_numbers(source: Source, *, with_blanks_and_comments: bool) -> Iterator[int]:
    """Yield the numbers that the lines of a source have in its file."""
    for number, line in enumerate(source.text.split("\n"), start=source.place.line):
        # In a source's text, each comment is already reduced to a bare %.
        has_content = bool(line.strip("% \t"))
        if has_content or with_blanks_and_comments:
            yield number


def _line_times(file: Path, parts: Sequence[Source]) -> dict[int, int]:
    """Return the author time of each line in some parts of a file, or in the WHOLE_FILE, by line number."""
    has_full_history = bool(history_of(file.parent).head)  # A shallow clone's history has no head.
    if not has_full_history:
        return {}
    line_ranges = [f"-L{part.place.line},+{len(part.text.splitlines())}" for part in parts]
    # With -w, -M and -C, a line keeps its date when it is only indented, moved or copied.
    blame = git(file.parent, "blame", "--line-porcelain", "-w", "-M", "-C", *line_ranges, "--", file.name)

    uncommitted_time = _uncommitted_time(file)
    time_by_line = {}
    for record in BLAMED_LINE.finditer(blame or ""):
        is_uncommitted = set(record["commit"]) == {"0"}  # Git gives such a line a commit hash of zeros.
        line_number = int(record["line"])
        time_by_line[line_number] = uncommitted_time if is_uncommitted else int(record["time"])
    return time_by_line


def _uncommitted_time(file: Path) -> int:
    """Return the time for uncommitted lines: one second after the last commit, so that they are newer."""
    last_commit_time = git(file.parent, "log", "-1", "--no-show-signature", "--format=%at")
    return int(last_commit_time or 0) + 1

"""When the LaTeX of each entry was written, by which a build finds translations that are out of date."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from site_gen.git import git
from site_gen.latex.convert.entries import ImportedEntry
from site_gen.latex.scan.source import Source
from site_gen.read.history import history_of
from site_gen.read.import_record import content_hash

BLAMED_LINE = re.compile(r"^(?P<commit>\w{40,}) \d+ (?P<line>\d+).*\n.*\n.*\nauthor-time (?P<time>\d+)", re.M)


class _ChangedEntry(NamedTuple):
    """An entry whose LaTeX differs from what the record knows, and the hash of that LaTeX."""

    key: str
    digest: str
    source: Source


def edit_times(
    entries: Iterable[ImportedEntry], known: Mapping[str, tuple[str, int]], is_translation: bool
) -> dict[str, tuple[str, int]]:
    """Return new items for `ImportRecord.edited`, for the entries whose LaTeX differs from the `known`.

    In a translation, a new comment counts as an edit, so that a translator can confirm a text unchanged.
    """
    edited = {}
    changed_by_path: dict[str, list[_ChangedEntry]] = defaultdict(list)
    time_by_digest = dict(known.values())
    for entry in entries:
        source = entry.term.source
        fields = " ".join(value.word for value in entry.term.fields.values())
        compared_text = source.text if is_translation else fields
        digest = content_hash(compared_text.encode())
        known_digest, _ = known.get(entry.key, ("", 0))
        if digest in time_by_digest and entry.key not in known:  # Renaming a key is no edit of the text.
            edited[entry.key] = digest, time_by_digest[digest]
        elif digest != known_digest:
            changed_by_path[source.place.path].append(_ChangedEntry(entry.key, digest, source))
    for path, changed_entries in changed_by_path.items():
        file = Path(path).resolve()
        times = _line_times(file, [changed.source for changed in changed_entries])
        if not times:
            continue
        for key, digest, source in changed_entries:
            lines = enumerate(source.text.split("\n"), source.place.line)
            counted_lines = [number for number, line in lines if is_translation or line.strip("% \t")]
            time = max(times.get(number, 0) for number in counted_lines)
            if key in known:
                _, known_time = known[key]
                has_newer_line = time > known_time or time == _uncommitted_time(file)
                # No remaining line shows that another was deleted, so the file's last edit stands in.
                if not has_newer_line:
                    time = max(_line_times(file, parts=[]).values())
            edited[key] = digest, time
    return edited


def _line_times(file: Path, parts: Sequence[Source]) -> dict[int, int]:
    """Return the author date of each line in these parts of a file, or in all of it if none is given.

    Without git's whole history, there are no dates.
    """
    if not history_of(file.parent).head:
        return {}
    ranges = (f"-L{part.place.line},+{len(part.text.splitlines())}" for part in parts)
    blame = git(file.parent, "blame", "--line-porcelain", "-w", "-M", "-C", *ranges, "--", file.name) or ""
    uncommitted = _uncommitted_time(file)
    times = {}
    for found in BLAMED_LINE.finditer(blame):
        is_committed = bool(found["commit"].strip("0"))  # Git blames other lines on a hash of zeros.
        times[int(found["line"])] = int(found["time"]) if is_committed else uncommitted
    return times


def _uncommitted_time(file: Path) -> int:
    """Return the date that all uncommitted lines share, which is just after that of the last commit."""
    last_commit_time = git(file.parent, "log", "-1", "--no-show-signature", "--format=%at")
    return int(last_commit_time or 0) + 1

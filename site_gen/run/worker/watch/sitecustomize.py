"""Notes the files outside its scratch folder that a Python process reads, and its use of the network.

Python imports a module of this name when it starts, so spawned workers are watched too.
"""

from __future__ import annotations

import json
import os
import sys

SCRATCH_VARIABLE = "SITE_GEN_SCRATCH"
EVENTS = "events.jsonl"
WATCHED = {"open", "os.listdir", "os.scandir", "sqlite3.connect", "socket.connect"}


def outline(path: str) -> list[str] | list[int] | None:
    """A folder's names, or what tells a file's versions apart; None if nothing is there."""
    try:
        if os.path.isdir(path):
            return sorted(set(os.listdir(path)) - {"__pycache__"})
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return [status.st_ino, status.st_size, status.st_mtime_ns]


class Log:
    """Events go to a file at once, so that a crash loses none and children can add theirs."""

    def __init__(self, scratch: str) -> None:
        self.scratch = scratch
        self.file = os.open(f"{scratch}/{EVENTS}", os.O_WRONLY | os.O_APPEND)
        self.opened: set[str] = set()

    def record(self, kind: str, value: object, block: int = 0) -> None:
        os.write(self.file, json.dumps([kind, block, value]).encode() + b"\n")

    def watch(self) -> None:
        def on_audit(event: str, arguments: tuple[object, ...]) -> None:
            if event in WATCHED:  # thousands of others come by, so leave at once
                self.notice(event, arguments)

        sys.addaudithook(on_audit)

    def notice(self, event: str, arguments: tuple[object, ...]) -> None:
        subject, flags = arguments[0], arguments[-1]
        only_writes = event == "open" and isinstance(flags, int) and flags & (os.O_WRONLY | os.O_TRUNC)
        if event == "socket.connect" and isinstance(arguments[1], tuple):  # a host and a port
            self.record("network", True)
        elif isinstance(subject, (str, bytes, os.PathLike)) and subject != ":memory:" and not only_writes:
            self.notice_reading(os.fsdecode(subject))

    def notice_reading(self, name: str) -> None:
        try:
            path = os.path.abspath(name)
        except FileNotFoundError:  # the working folder was deleted
            return
        folder, _, bytecode = path.rpartition("/__pycache__/")
        if folder:  # Python opens only the bytecode of a module that it has compiled before
            path = f"{folder}/{bytecode.partition('.')[0]}.py"
        if path not in self.opened and not os.path.realpath(path).startswith(self.scratch):
            self.opened.add(path)
            self.record("opened", [path, outline(path)])


if __name__ == "sitecustomize":
    sys.path.remove(os.path.dirname(__file__))
    if SCRATCH_VARIABLE in os.environ:
        Log(os.environ[SCRATCH_VARIABLE]).watch()

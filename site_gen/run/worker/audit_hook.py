"""An audit hook that enforces the sandbox for Python code.

Landlock does not say what it denied, so the hook denies the access first and logs it. Without Landlock, the
hook is the only enforcement.
"""

from __future__ import annotations

import errno
import functools
import json
import os
import sys
from typing import Any

from .imports import after_import
from .landlock import allow_moves
from .protocol import RESERVED_SCRATCH_NAMES, REQUEST_VARIABLE, Log, Request
from .recording.errors import watch_processes

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
THIS_MACHINE = {None, "", "localhost", "127.0.0.1", "0.0.0.0", "::", "::1", os.uname().nodename}
# These events change the file that their first argument leads to.
CHANGES = ("os.truncate", "os.chmod", "os.chown", "os.utime", "os.setxattr", "os.link", "shutil.rmtree")
STARTS_A_PROGRAM = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn")


class AuditHook:
    """Checks file and socket events against the sandbox. Creating an instance installs it for good."""

    def __init__(self, request: Request, log: Log) -> None:
        sandbox, self.log = request["sandbox"], log
        self.script, self.scratch = request["script"], request["scratch"]
        self.folder = os.path.dirname(self.script)
        self.own_paths = (f"{self.folder}/", *(f"{self.scratch}/{name}/" for name in RESERVED_SCRATCH_NAMES))
        self.writable = tuple(f"{path}/" for path in sandbox["writable"])
        self.readable = self.writable + tuple(f"{path}/" for path in sandbox["readable"])
        self.listable = self.readable + tuple(f"{path}/" for path in sandbox["listable"])
        self.allowed_address = ("127.0.0.1", sandbox["local_port"])
        self.on_import_path = set(sys.path)
        self.rewritten: set[str] = set()  # These files were opened to be overwritten or added to.

        handlers: dict[str, Any] = {
            "open": self.open,
            "sqlite3.connect": self.open_database,
            "os.mkdir": lambda path, *_: None if os.path.lexists(path) else self.change_names(path),
            "os.rename": lambda source, target, *_: self.change_names(source, target),
            "os.symlink": lambda source, target, *_: self.change_names(target),
            **dict.fromkeys(["os.remove", "os.rmdir"], lambda path, *_: self.change_names(path)),
            **dict.fromkeys(["os.listdir", "os.scandir"], self.list_folder),
            **dict.fromkeys(CHANGES, lambda path, *_: self.require("write", path, self.writable)),
            **dict.fromkeys(STARTS_A_PROGRAM, self.start_program),
        }
        if not sandbox["network"]:
            handlers["socket.bind"] = self.bind
            handlers.update(
                dict.fromkeys(["socket.connect", "socket.sendto", "socket.sendmsg"], self.connect)
            )
            handlers.update(dict.fromkeys(["socket.getaddrinfo", "socket.gethostbyname"], self.look_up))

        def on_audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                handlers[event](*arguments)

        sys.addaudithook(on_audit)
        after_import("shutil", self.watch_which)

    def watch_which(self, shutil: Any) -> None:
        """Record each search for a program, since one that is missing today may be installed tomorrow."""
        which = shutil.which

        @functools.wraps(which)
        def watched(*arguments: Any, **options: Any) -> Any:
            self.log.record("used_path", True)
            return which(*arguments, **options)

        shutil.which = watched

    def open(self, path: Any, mode: object, flags: int) -> None:
        """Check the opening of a file, and remember the file if it is truncated or appended to."""
        if flags & WRITING:
            real = self.require("write", path, self.writable)
            if flags & (os.O_TRUNC | os.O_APPEND):
                self.rewritten.add(real)
        else:
            self.require("read", path, self.readable)

    def open_database(self, name: Any) -> None:
        """Check that an SQLite database, given as a path or a `file:` URI, may be read."""
        path = os.fsdecode(name)
        if path.startswith("file:"):
            path, _, _ = path.removeprefix("file:").partition("?")
        self.require("read", path, self.readable)

    def list_folder(self, path: Any) -> None:
        self.require("read", path or ".", self.listable)

    def change_names(self, *paths: Any) -> None:
        """Check that these paths may be created, removed or renamed.

        The last part of a path is not resolved, since such a call changes a link and not its target.
        """
        for path in map(os.fsdecode, paths):
            folder, name = os.path.split(path.rstrip("/"))
            real = os.path.normpath(os.path.join(os.path.realpath(folder), name))
            if not f"{real}/".startswith(self.writable):
                self.refuse("write", os.path.abspath(path))
            self.note_write(real)
            self.note_own_source(real)

    def note_own_source(self, real: str) -> None:
        """Record an access to the script itself, as a traceback or a warning makes to quote a line."""
        if real == self.script:
            self.log.record("own_source", True)

    def note_write(self, real: str) -> None:
        """Record a write above the demo's folder. The builder reports it, so the demo cannot catch that."""
        is_outside = real.startswith(f"{self.scratch}/") and not f"{real}/".startswith(self.own_paths)
        if is_outside and "/__pycache__" not in real:
            self.log.record("outside_write", [os.path.relpath(real, self.folder), self.running_line()])

    def start_program(self, *arguments: object) -> None:
        """Log that the demo starts a program, with the command and the script's line."""
        self.log.record("program", [str(arguments[:2])[:500], self.running_line()])

    def running_line(self) -> int | None:
        """Return the innermost line of the script that is running in this thread."""
        frame: Any = sys._getframe()
        while frame and frame.f_code.co_filename != self.script:
            frame = frame.f_back
        return frame.f_lineno if frame else None

    def require(self, action: str, path: Any, allowed: tuple[str, ...]) -> str:
        """Return the resolved path, or raise `PermissionError` if it is not below one of `allowed`.

        Reading a missing file is left to fail in Python's own way. A file descriptor returns "".
        """
        if isinstance(path, int):
            return ""
        real: str = os.path.realpath(os.fsdecode(path))
        self.note_own_source(real)
        # /dev/stdout leads into /proc/PID/fd on Linux, and into /dev/fd on macOS.
        is_stream = real.startswith(("/proc/", "/dev/fd")) and "/fd/" in f"{real}/"
        is_allowed = f"{real}/".startswith(allowed) or is_stream
        if action == "write":
            if not is_allowed:
                self.refuse(action, real)
            self.note_write(real)
        elif not is_allowed and os.path.exists(real):
            self.refuse(action, real)
        return real

    def bind(self, socket: object, address: Any) -> None:
        """Log the address of a Unix socket that the demo binds, so that the demo may connect to it."""
        if not isinstance(address, tuple):
            self.log.record("bound", _unix_address(address))

    def connect(self, socket: object, address: Any) -> None:
        """Deny a connection, unless it is to the allowed local port or to a Unix socket of the demo's own."""
        if isinstance(address, tuple):
            if address != self.allowed_address:
                self.refuse("connect", str(address[0]))
        elif address is not None:  # `sendmsg` has no address if its socket is connected already.
            name = _unix_address(address)
            if not (name.startswith(f"{self.scratch}/") or self.log.has("bound", name)):
                self.refuse("connect", name)

    def look_up(self, host: object, *_: object) -> None:
        """Deny a name lookup for any host but this machine."""
        if host not in THIS_MACHINE:
            self.refuse("connect", str(host))

    def refuse(self, action: str, target: str) -> None:
        """Log a denied access, and raise `PermissionError`."""
        # Python tries these paths for its own imports, and does well without them.
        if "/__pycache__" not in target and target not in self.on_import_path:
            self.log.record("refusal", [action, target])
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), target)


def _unix_address(address: Any) -> str:
    """Return a Unix socket's path without links, or its abstract name after an @."""
    name = address if isinstance(address, str) else os.fsdecode(bytes(address))
    is_abstract = name.startswith("\0")
    path, _, _ = name.partition("\0")  # The kernel reads a path up to its first null byte.
    return f"@{name[1:]}" if is_abstract else os.path.realpath(path)


def install_in_child() -> None:
    """Install the audit hook and the error logging in a Python process that a demo has started."""
    if REQUEST_VARIABLE in os.environ:
        with open(os.environ[REQUEST_VARIABLE], encoding="utf-8") as file:
            request: Request = json.load(file)
        log = Log(request["scratch"])
        allow_moves()
        AuditHook(request, log)
        watch_processes(log, os.path.dirname(request["script"]))

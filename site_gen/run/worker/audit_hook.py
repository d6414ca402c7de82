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
from collections.abc import Callable, Iterable
from typing import Any

from .imports import after_import
from .landlock import allow_moves
from .protocol import REQUEST_VARIABLE, RESERVED_SCRATCH_NAMES, Log, Request
from .recording.errors import watch_processes

WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
LOCAL_HOSTS = {None, "", "localhost", "127.0.0.1", "0.0.0.0", "::", "::1", os.uname().nodename}
# These events change the file that their first argument leads to.
FILE_CHANGE_EVENTS = (
    "os.truncate",
    "os.chmod",
    "os.chown",
    "os.utime",
    "os.setxattr",
    "os.link",
    "shutil.rmtree",
)
PROGRAM_START_EVENTS = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn")
MAX_COMMAND_LENGTH = 500  # The log has this much of a command that the demo runs.


class AuditHook:
    """Checks file and socket events against the sandbox."""

    def __init__(self, request: Request, log: Log) -> None:
        """Install this hook, which enforces the request's sandbox for the rest of the process's life."""
        self.log = log
        self.script = request["script"]
        self.scratch = request["scratch"]
        self.folder = os.path.dirname(self.script)
        self.rewritten_files: set[str] = set()  # These files were opened to be overwritten or added to.
        self.import_folders = set(sys.path)

        sandbox = request["sandbox"]
        self.writable_prefixes = _as_prefixes(sandbox["writable"])
        self.readable_prefixes = self.writable_prefixes + _as_prefixes(sandbox["readable"])
        self.listable_prefixes = self.readable_prefixes + _as_prefixes(sandbox["listable"])
        self.allowed_address = ("127.0.0.1", sandbox["local_port"])
        # Within the scratch folder, a demo may write only to its own folder and to those that we provide.
        reserved_paths = [f"{self.scratch}/{name}" for name in RESERVED_SCRATCH_NAMES]
        self.expected_write_prefixes = _as_prefixes([self.folder, *reserved_paths])

        handlers = self.handlers_by_event(allows_network=sandbox["network"])

        def on_audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                handlers[event](*arguments)

        sys.addaudithook(on_audit)
        # `shutil.which` raises no audit event, but its answer makes the demo's result depend on PATH.
        after_import("shutil", self.log_searches_for_programs)

    def handlers_by_event(self, *, allows_network: bool) -> dict[str, Callable[..., None]]:
        """Return the method that handles each of Python's audit events. It takes the event's arguments."""
        handlers: dict[str, Callable[..., None]] = {
            "open": self.check_open,
            "sqlite3.connect": self.check_open_database,
            "os.mkdir": self.check_mkdir,
            "os.rename": self.check_rename,
            "os.symlink": self.check_symlink,
            "os.remove": self.check_name_change,
            "os.rmdir": self.check_name_change,
            "os.listdir": self.check_listing,
            "os.scandir": self.check_listing,
        }
        for event in FILE_CHANGE_EVENTS:
            handlers[event] = self.check_file_change
        for event in PROGRAM_START_EVENTS:
            handlers[event] = self.note_program
        if not allows_network:
            handlers |= {
                "socket.bind": self.note_bind,
                "socket.connect": self.check_connection,
                "socket.sendto": self.check_connection,
                "socket.sendmsg": self.check_connection,
                "socket.getaddrinfo": self.check_name_lookup,
                "socket.gethostbyname": self.check_name_lookup,
            }
        return handlers

    def log_searches_for_programs(self, shutil: Any) -> None:
        """Patch `shutil.which` to log that the demo depends on which programs are on PATH."""
        original_which = shutil.which

        @functools.wraps(original_which)
        def log_and_search(*arguments: Any, **options: Any) -> Any:
            self.log.record("used_path", value=True)
            return original_which(*arguments, **options)

        shutil.which = log_and_search

    def check_open(self, path: Any, mode: object, flags: int) -> None:
        """Check that a file may be opened with these flags."""
        if not flags & WRITE_FLAGS:
            self.check_access("read", path, self.readable_prefixes)
            return
        real_path = self.check_access("write", path, self.writable_prefixes)
        if flags & (os.O_TRUNC | os.O_APPEND):
            # The recorder needs this note, since a quick rewrite may change neither a file's size nor time.
            self.rewritten_files.add(real_path)

    def check_open_database(self, name: Any) -> None:
        """Check that an SQLite database, given as a path or a URI like "file:a.db?mode=ro", may be read."""
        path = os.fsdecode(name)
        if path.startswith("file:"):
            path, _, _ = path.removeprefix("file:").partition("?")
        self.check_access("read", path, self.readable_prefixes)

    def check_listing(self, path: Any) -> None:
        """Check that a folder may be listed. Without a path, that is the working directory."""
        self.check_access("read", path or ".", self.listable_prefixes)

    def check_file_change(self, path: Any, *_: object) -> None:
        self.check_access("write", path, self.writable_prefixes)

    def check_mkdir(self, path: Any, *_: object) -> None:
        """Check that a folder may be created. If it exists, the call is left to fail in Python's own way."""
        if not os.path.lexists(path):
            self.check_name_change(path)

    def check_rename(self, source: Any, target: Any, *_: object) -> None:
        self.check_name_change(source)
        self.check_name_change(target)

    def check_symlink(self, link_target: Any, link_path: Any, *_: object) -> None:
        self.check_name_change(link_path)

    def check_name_change(self, path: Any, *_: object) -> None:
        """Check that a path may be created, removed or renamed.

        The last part of the path is not resolved, since such a call changes a link and not its target.
        """
        path = os.fsdecode(path)
        folder, name = os.path.split(path.rstrip("/"))
        real_folder = os.path.realpath(folder)
        real_path = os.path.normpath(os.path.join(real_folder, name))
        if not _is_under(real_path, self.writable_prefixes):
            self.refuse("write", os.path.abspath(path))
        self.note_if_outside_write(real_path)
        self.note_if_script_is_accessed(real_path)

    def check_access(self, action: str, path: Any, allowed_prefixes: tuple[str, ...]) -> str:
        """Return the resolved path, or raise `PermissionError` if it is not under one of `allowed_prefixes`.

        `action` is "read" or "write". If `path` is a file descriptor, which is open already, return "".
        """
        if isinstance(path, int):
            return ""
        real_path: str = os.path.realpath(os.fsdecode(path))
        self.note_if_script_is_accessed(real_path)

        is_allowed = _is_under(real_path, allowed_prefixes) or _is_file_descriptor_path(real_path)
        if action == "read":
            # Reading a missing file is left to fail with Python's own `FileNotFoundError`.
            if not is_allowed and os.path.exists(real_path):
                self.refuse("read", real_path)
            return real_path

        if not is_allowed:
            self.refuse("write", real_path)
        self.note_if_outside_write(real_path)
        return real_path

    def note_if_script_is_accessed(self, real_path: str) -> None:
        """Log an access to the script itself, such as a traceback or a warning makes to quote a line."""
        if real_path == self.script:
            self.log.record("own_source", value=True)

    def note_if_outside_write(self, real_path: str) -> None:
        """Log a write that lands in the scratch folder, but outside the demo's own folder within it.

        The builder then fails the run. An exception would not do, since the demo could catch it.
        """
        is_in_scratch = real_path.startswith(f"{self.scratch}/")
        is_expected = _is_under(real_path, self.expected_write_prefixes) or "/__pycache__" in real_path
        if is_in_scratch and not is_expected:
            relative_path = os.path.relpath(real_path, self.folder)
            self.log.record("outside_write", [relative_path, self.running_line()])

    def note_program(self, *arguments: object) -> None:
        """Log that the demo starts a program, with the command and the script's line."""
        # The command is an event's first argument for `os.system`, but its second for `subprocess.Popen`.
        command = str(arguments[:2])
        self.log.record("program", [command[:MAX_COMMAND_LENGTH], self.running_line()])

    def running_line(self) -> int | None:
        """Return the innermost line of the script that is running in this thread, or None."""
        frame: Any = sys._getframe()
        while frame and frame.f_code.co_filename != self.script:
            frame = frame.f_back
        return frame.f_lineno if frame else None

    def note_bind(self, socket: object, address: Any) -> None:
        """Log the address of a Unix socket that the demo binds, so that the demo may connect to it."""
        is_internet_address = isinstance(address, tuple)
        if not is_internet_address:
            self.log.record("bound", _unix_address(address))

    def check_connection(self, socket: object, address: Any) -> None:
        """Deny a connection, unless it is to the allowed local port or to a Unix socket of the demo's own."""
        if address is None:
            return  # `sendmsg` has no address if its socket is connected already.

        is_internet_address = isinstance(address, tuple)
        if is_internet_address:
            if address != self.allowed_address:
                host, *_ = address
                self.refuse("connect", str(host))
            return

        socket_name = _unix_address(address)
        is_own_socket = socket_name.startswith(f"{self.scratch}/") or self.log.has("bound", socket_name)
        if not is_own_socket:
            self.refuse("connect", socket_name)

    def check_name_lookup(self, host: object, *_: object) -> None:
        """Deny a name lookup for any host but this machine."""
        if host not in LOCAL_HOSTS:
            self.refuse("connect", str(host))

    def refuse(self, action: str, target: str) -> None:
        """Log a denied access, and raise `PermissionError`."""
        # An import tries `__pycache__` and the folders on `sys.path`, and copes if they are refused.
        is_for_import = "/__pycache__" in target or target in self.import_folders
        if not is_for_import:
            self.log.record("refusal", [action, target])
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), target)


def _as_prefixes(paths: Iterable[str]) -> tuple[str, ...]:
    """Return each path with a slash at its end, in the form that `_is_under` takes."""
    return tuple(f"{path}/" for path in paths)


def _is_under(path: str, prefixes: tuple[str, ...]) -> bool:
    """Return whether a path is at or below one of the prefixes. "/a/" covers "/a" and "/a/b", not "/ab"."""
    return f"{path}/".startswith(prefixes)


def _is_file_descriptor_path(real_path: str) -> bool:
    """Return whether a path stands for an open file descriptor, as /proc/7/fd/1 or macOS's /dev/fd/1 does."""
    return real_path.startswith(("/proc/", "/dev/fd")) and "fd" in real_path.split("/")


def _unix_address(address: Any) -> str:
    """Return a Unix socket's path without links, or its abstract name after an @."""
    name = address if isinstance(address, str) else os.fsdecode(bytes(address))
    is_abstract = name.startswith("\0")  # On Linux, such a socket has a name but no file.
    if is_abstract:
        return "@" + name.removeprefix("\0")
    path, _, _ = name.partition("\0")  # The kernel reads a path up to its first null byte.
    return os.path.realpath(path)


def install_in_child() -> None:
    """Install the audit hook and the error logging in a Python process that a demo has started."""
    if REQUEST_VARIABLE not in os.environ:
        return
    with open(os.environ[REQUEST_VARIABLE], encoding="utf-8") as file:
        request: Request = json.load(file)
    log = Log(request["scratch"])
    allow_moves()
    AuditHook(request, log)  # Creating the hook also installs it.
    watch_processes(log, os.path.dirname(request["script"]))

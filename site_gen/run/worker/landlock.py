"""Has Linux enforce the sandbox for this process and all its children. See landlock(7)."""

import ctypes
import errno
import functools
import os
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .protocol import USES_LINUX, Sandbox

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_VERSION, PATH_BENEATH, PR_SET_NO_NEW_PRIVS = 1, 1, 38

EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
MAKE_DEVICES = (1 << 6) | (1 << 11)
TRUNCATE = 1 << 14
RESOLVE_UNIX = 1 << 16
FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE  # The other rights apply to folders alone.
CONNECT_TCP = 2
ABSTRACT_SOCKETS, SIGNALS = 1, 2
# The C library looks up the names of users and groups through the sockets in these folders.
NAME_SERVICES = ["/var/run/nscd", "/var/run/nslcd", "/var/lib/sss/pipes", "/run/systemd/userdb"]
CAPABILITIES_VERSION = 0x20080522
OWN_ANY_FILE = 0b1011  # The bits are CAP_CHOWN, CAP_DAC_OVERRIDE and CAP_FOWNER.

_LIBC = ctypes.CDLL(None, use_errno=True)


def abi_version() -> int:
    """Return the kernel's version of Landlock, which is below 1 if it has none."""
    return int(_LIBC.syscall(CREATE_RULESET, None, 0, ASK_VERSION)) if USES_LINUX else 0


def restrict(sandbox: Sandbox) -> None:
    """Confine this process and its future children to the sandbox, as far as the kernel's Landlock can.

    Without Landlock this function does nothing, and only the audit hook enforces the sandbox.
    """
    version = abi_version()
    if version < 1:
        return
    right_count = 12 + min(version, 3)  # Each of the first three versions has one more right for files.
    all_rights = (1 << right_count) - 1
    connections = unix_sockets = 0  # Landlock denies what these name, unless a rule below allows it.
    scopes = SIGNALS if version >= 6 else 0
    if not sandbox["network"]:
        if version >= 4 and not sandbox["local_port"]:
            connections = CONNECT_TCP
        if version >= 6:
            scopes |= ABSTRACT_SOCKETS
        if version >= 9:  # A demo can always connect to a Unix socket that one of its processes has bound.
            unix_sockets = RESOLVE_UNIX
    handled = struct.pack("=QQQ", all_rights | unix_sockets, connections, scopes)
    ruleset = _syscall(CREATE_RULESET, handled, ctypes.c_size_t(len(handled)), 0)
    rules = [
        (sandbox["readable"], EXECUTE | READ_FILE | READ_DIR),
        (sandbox["listable"], READ_DIR),
        (sandbox["writable"], all_rights & ~MAKE_DEVICES),
    ]
    if unix_sockets:
        rules.append((NAME_SERVICES, unix_sockets))
    for paths, rights in rules:
        for path in paths:
            with suppress(OSError):  # A path that cannot be opened now stays closed to the demo.
                _allow(ruleset, path, rights)
    _LIBC.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _syscall(RESTRICT_SELF, ruleset, 0)
    # Root's other powers would reach past the sandbox, for instance to the builder's variables in /proc.
    effective = permitted = OWN_ANY_FILE if os.geteuid() == 0 else 0
    header = struct.pack("=Ii", CAPABILITIES_VERSION, 0)
    _LIBC.capset(header, struct.pack("=6I", effective, permitted, 0, 0, 0, 0))
    os.close(ruleset)


def allow_moves() -> None:
    """Let Python code move a file into another folder by copying it, where Landlock 1 refuses every move."""
    if abi_version() == 1:
        vars(os).update(rename=_or_copy(os.rename), replace=_or_copy(os.replace))


def _or_copy(rename: Callable[..., None]) -> Callable[..., None]:
    """Return a version of `rename` that copies and deletes when the move fails with EXDEV."""

    @functools.wraps(rename)
    def move(src: Any, dst: Any, **folders: int | None) -> None:
        try:
            rename(src, dst, **folders)
        except OSError as error:
            if error.errno != errno.EXDEV or any(folders.values()):
                raise
            _move_by_copying(os.fsdecode(src), os.fsdecode(dst), rename)

    return move


def _move_by_copying(source: str, target: str, rename: Callable[..., None]) -> None:
    """Copy a file or folder beside its target, rename the copy, and delete the source."""
    import shutil

    copy = f"{target.rstrip('/')}.moving-{os.getpid()}"
    remove: Callable[[str], None]
    if os.path.isdir(source) and not os.path.islink(source):
        shutil.copytree(source, copy, symlinks=True)
        remove = shutil.rmtree
    else:
        shutil.copy2(source, copy, follow_symlinks=False)
        remove = os.remove
    try:
        rename(copy, target)
    except OSError:
        remove(copy)
        raise
    remove(source)


def _allow(ruleset: int, path: str, rights: int) -> None:
    """Add a rule that grants `rights` on a path and all below it."""
    handle = os.open(path, os.O_PATH)
    try:
        applicable_rights = rights if os.path.isdir(path) else rights & FILE_RIGHTS
        rule = struct.pack("=Qi", applicable_rights, handle)
        _syscall(ADD_RULE, ruleset, PATH_BENEATH, rule, 0)
    finally:
        os.close(handle)


def _syscall(number: int, *arguments: object) -> int:
    """Make a Landlock system call and return its result, or raise `OSError`."""
    answer: int = _LIBC.syscall(number, *arguments)
    if answer < 0:
        raise OSError(ctypes.get_errno(), "Landlock cannot put this demo into a sandbox")
    return answer

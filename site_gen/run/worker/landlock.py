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

# These are the numbers of Landlock's system calls, and the flags that we pass to them and to `prctl`.
CREATE_RULESET = 444
ADD_RULE = 445
RESTRICT_SELF = 446
ASK_VERSION = 1
PATH_BENEATH = 1
NO_FLAGS = 0
PR_SET_NO_NEW_PRIVS = 38

# These are bits of the rights for files and folders.
EXECUTE = 1 << 0
WRITE_FILE = 1 << 1
READ_FILE = 1 << 2
READ_DIR = 1 << 3
MAKE_DEVICES = (1 << 6) | (1 << 11)
RIGHTS_OF_VERSION_1 = (1 << 13) - 1  # The first version of Landlock has the lowest 13 bits.
MOVE_BETWEEN_FOLDERS = 1 << 13  # The kernel calls this right REFER.
TRUNCATE = 1 << 14
RESOLVE_UNIX = 1 << 16
FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE  # The other rights apply to folders alone.
CONNECT_TCP = 1 << 1  # This is a bit of the rights for the network.
# These are bits of the scopes: what a process cannot reach outside its sandbox.
ABSTRACT_SOCKETS = 1 << 0
SIGNALS = 1 << 1

# These versions of Landlock were the first to have each feature.
VERSION_WITH_MOVES = 2
VERSION_WITH_TRUNCATE = 3
VERSION_WITH_TCP = 4
VERSION_WITH_SCOPES = 6
VERSION_WITH_UNIX_SOCKETS = 9

# The C library looks up the names of users and groups through the sockets in these folders.
NAME_SERVICES = ["/var/run/nscd", "/var/run/nslcd", "/var/lib/sss/pipes", "/run/systemd/userdb"]
CAPABILITIES_VERSION = 0x20080522
FILE_OWNER_CAPABILITIES = 0b1011  # The bits are CAP_CHOWN, CAP_DAC_OVERRIDE and CAP_FOWNER.

_LIBC = ctypes.CDLL(None, use_errno=True)


def abi_version() -> int:
    """Return the kernel's version of Landlock, which is below 1 if it has none."""
    if not USES_LINUX:
        return 0
    # With `ASK_VERSION` and no attributes (a null pointer and a size of 0), this call creates no ruleset.
    return int(_LIBC.syscall(CREATE_RULESET, None, 0, ASK_VERSION))


def restrict(sandbox: Sandbox) -> None:
    """Confine this process and its future children to the sandbox, as far as the kernel's Landlock can.

    Without Landlock this function does nothing, and only the audit hook enforces the sandbox.
    """
    version = abi_version()
    if version < 1:  # The kernel has no Landlock.
        return

    ruleset_fd = _create_ruleset(sandbox, version)
    for paths, rights in _paths_with_their_rights(sandbox, version):
        for path in paths:
            with suppress(OSError):  # A path that cannot be opened now stays closed to the demo.
                _add_rule(ruleset_fd, path, rights)

    _LIBC.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)  # Landlock requires this of a process without privileges.
    _syscall(RESTRICT_SELF, ruleset_fd, NO_FLAGS)
    _drop_capabilities()
    os.close(ruleset_fd)


def _create_ruleset(sandbox: Sandbox, version: int) -> int:
    """Return the file descriptor of a ruleset that denies all it can, until rules are added to allow some."""
    denied_file_rights = _all_file_rights(version)
    if _restricts_unix_sockets(sandbox, version):
        denied_file_rights |= RESOLVE_UNIX

    denied_network_rights = 0
    may_use_tcp = sandbox["network"] or sandbox["local_port"]
    if version >= VERSION_WITH_TCP and not may_use_tcp:
        denied_network_rights = CONNECT_TCP

    # Each scope, such as `SIGNALS`, closes one way to reach the processes outside the sandbox.
    scopes = 0
    if version >= VERSION_WITH_SCOPES:
        scopes = SIGNALS
        if not sandbox["network"]:
            scopes |= ABSTRACT_SOCKETS

    # This is the kernel's `struct landlock_ruleset_attr`.
    attributes = struct.pack("=QQQ", denied_file_rights, denied_network_rights, scopes)
    return _syscall(CREATE_RULESET, attributes, ctypes.c_size_t(len(attributes)), NO_FLAGS)


def _paths_with_their_rights(sandbox: Sandbox, version: int) -> list[tuple[list[str], int]]:
    """Return each list of paths that a demo may reach, with the bits of the rights that it has there."""
    paths_with_rights = [
        (sandbox["readable"], EXECUTE | READ_FILE | READ_DIR),
        (sandbox["listable"], READ_DIR),
        (sandbox["writable"], _all_file_rights(version) & ~MAKE_DEVICES),
    ]
    if _restricts_unix_sockets(sandbox, version):
        # The C library still has to reach the sockets through which it looks up users and groups.
        paths_with_rights.append((NAME_SERVICES, RESOLVE_UNIX))
    return paths_with_rights


def _all_file_rights(version: int) -> int:
    """Return the bits of all rights to read, run and change files that this version of Landlock knows."""
    rights = RIGHTS_OF_VERSION_1
    if version >= VERSION_WITH_MOVES:
        rights |= MOVE_BETWEEN_FOLDERS
    if version >= VERSION_WITH_TRUNCATE:
        rights |= TRUNCATE
    return rights


def _restricts_unix_sockets(sandbox: Sandbox, version: int) -> bool:
    """Return whether Landlock is to deny the Unix sockets that none of the demo's processes has bound."""
    return version >= VERSION_WITH_UNIX_SOCKETS and not sandbox["network"]


def _drop_capabilities() -> None:
    """Give up all of Linux's capabilities, except that root may still act as the owner of any file.

    Root's other powers would reach past the sandbox, for instance to the builder's variables in /proc.
    """
    is_root = os.geteuid() == 0
    effective = permitted = FILE_OWNER_CAPABILITIES if is_root else 0
    inheritable = 0
    this_process = 0
    header = struct.pack("=Ii", CAPABILITIES_VERSION, this_process)
    # capset(2) takes the low 32 bits of the three sets, and then their high 32 bits.
    low_bits = struct.pack("=III", effective, permitted, inheritable)
    high_bits = struct.pack("=III", 0, 0, 0)
    _LIBC.capset(header, low_bits + high_bits)


def allow_moves() -> None:
    """Patch `os` to move files by copying under version 1 of Landlock, which denies moves between folders."""
    if abi_version() == 1:
        os.rename = _with_copy_fallback(os.rename)
        os.replace = _with_copy_fallback(os.replace)


def _with_copy_fallback(rename: Callable[..., None]) -> Callable[..., None]:
    """Return a version of `rename` that copies and deletes when Landlock refuses the move with EXDEV."""

    @functools.wraps(rename)
    def move(src: Any, dst: Any, **folder_fds: int | None) -> None:
        try:
            rename(src, dst, **folder_fds)
        except OSError as error:
            # `_move_by_copying` cannot handle paths that are relative to a `src_dir_fd` or `dst_dir_fd`.
            has_folder_fds = any(folder_fds.values())
            if error.errno != errno.EXDEV or has_folder_fds:
                raise
            # The copy is made in the target's folder, within which Landlock does allow `rename`.
            _move_by_copying(os.fsdecode(src), os.fsdecode(dst), rename)

    return move


def _move_by_copying(source: str, target: str, rename: Callable[..., None]) -> None:
    """Copy a file or folder beside its target, rename the copy, and delete the source.

    `rename` is `os.rename` or `os.replace`. Landlock allows it here, since the copy stays in its folder.
    """
    import shutil

    temporary_copy = f"{target.rstrip('/')}.moving-{os.getpid()}"
    remove: Callable[[str], None]
    is_folder = os.path.isdir(source) and not os.path.islink(source)
    if is_folder:
        shutil.copytree(source, temporary_copy, symlinks=True)
        remove = shutil.rmtree
    else:
        shutil.copy2(source, temporary_copy, follow_symlinks=False)
        remove = os.remove

    try:
        rename(temporary_copy, target)
    except OSError:
        remove(temporary_copy)
        raise
    remove(source)


def _add_rule(ruleset_fd: int, path: str, rights: int) -> None:
    """Add a rule that grants `rights` on a path and all below it."""
    path_fd = os.open(path, os.O_PATH)
    try:
        if not os.path.isdir(path):
            rights &= FILE_RIGHTS  # Landlock rejects a rule that gives a file the rights of a folder.
        rule = struct.pack("=Qi", rights, path_fd)  # This is a `struct landlock_path_beneath_attr`.
        _syscall(ADD_RULE, ruleset_fd, PATH_BENEATH, rule, NO_FLAGS)
    finally:
        os.close(path_fd)


def _syscall(number: int, *arguments: object) -> int:
    """Make a Landlock system call and return its result, or raise `OSError`."""
    return_value: int = _LIBC.syscall(number, *arguments)
    if return_value < 0:
        raise OSError(ctypes.get_errno(), "Landlock cannot put this demo into a sandbox")
    return return_value

"""Asks Linux to hold this process and all its children to a seal. See landlock(7)."""

import ctypes
import os
import struct
import sys
from contextlib import suppress

from .protocol import Seal

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_VERSION, PATH_BENEATH, PR_SET_NO_NEW_PRIVS = 1, 1, 38

EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
MAKE_DEVICES, TRUNCATE = 1 << 6 | 1 << 11, 1 << 14
FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE  # The other rights apply to folders alone.
CONNECT_TCP = 2
ABSTRACT_SOCKETS_AND_SIGNALS = 3
CAPABILITIES_VERSION = 0x20080522
OWN_ANY_FILE = 0b1011  # The bits are CAP_CHOWN, CAP_DAC_OVERRIDE and CAP_FOWNER.

_LIBC = ctypes.CDLL(None, use_errno=True)


def restrict(seal: Seal) -> None:
    """Each version of Landlock knows more rights. Without any, the guard is the only seal."""
    version = _LIBC.syscall(CREATE_RULESET, None, 0, ASK_VERSION) if sys.platform == "linux" else 0
    if version < 1:
        return
    all_rights = (1 << 12 + min(version, 3)) - 1
    connections = CONNECT_TCP if version >= 4 and not (seal["network"] or seal["local_port"]) else 0
    scopes = ABSTRACT_SOCKETS_AND_SIGNALS if version >= 6 else 0
    handled = struct.pack("=QQQ", all_rights, connections, scopes)
    ruleset = _call(CREATE_RULESET, handled, ctypes.c_size_t(len(handled)), 0)
    for paths, rights in (
        (seal["readable"], EXECUTE | READ_FILE | READ_DIR),
        (seal["listable"], READ_DIR),
        (seal["writable"], all_rights & ~MAKE_DEVICES),
    ):
        for path in paths:
            with suppress(OSError):  # A path that cannot be opened now stays closed to the demo.
                _allow(ruleset, path, rights)
    _LIBC.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call(RESTRICT_SELF, ruleset, 0)
    # Root's other powers would reach past the seal, for instance to the builder's variables in /proc.
    kept = OWN_ANY_FILE if os.geteuid() == 0 else 0
    _LIBC.capset(struct.pack("=Ii", CAPABILITIES_VERSION, 0), struct.pack("=6I", kept, kept, 0, 0, 0, 0))
    os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    handle = os.open(path, os.O_PATH)
    try:
        rule = struct.pack("=Qi", rights if os.path.isdir(path) else rights & FILE_RIGHTS, handle)
        _call(ADD_RULE, ruleset, PATH_BENEATH, rule, 0)
    finally:
        os.close(handle)


def _call(number: int, *arguments: object) -> int:
    answer: int = _LIBC.syscall(number, *arguments)
    if answer < 0:
        raise OSError(ctypes.get_errno(), "Landlock cannot seal this demo")
    return answer

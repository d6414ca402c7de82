"""Writes a file so that a full disk or a killed process leaves either its old or its new content."""

import errno
import os
import stat
import zlib
from pathlib import Path


def write_atomically(file: Path, content: bytes) -> None:
    """Create or replace a file. An existing file keeps its mode, and a symbolic link keeps its target.

    The temporary file is hidden, so no build reads it, and the next write of the same file removes it.
    Two processes must not write the same file at once.
    """
    target = Path(os.path.realpath(file))
    if target.exists() and not os.access(target, os.W_OK):  # Renaming would ignore the write protection.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(file))
    target.parent.mkdir(parents=True, exist_ok=True)

    # The checksum gives each file a temporary name of its own, which is the same for every write.
    name_checksum = zlib.crc32(os.fsencode(target.name))
    temporary_file = target.with_name(f".site-gen-{name_checksum:08x}.tmp")
    temporary_file.unlink(missing_ok=True)  # A killed process may have left it.
    try:
        with temporary_file.open("xb") as stream:
            if target.exists():
                permissions = stat.S_IMODE(target.stat().st_mode)
                temporary_file.chmod(permissions)
            stream.write(content)
            # The content has to be on the disk before it gets the file's name.
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(temporary_file, target)
    finally:
        temporary_file.unlink(missing_ok=True)

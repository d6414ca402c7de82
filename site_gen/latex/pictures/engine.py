"""Runs TeX's programs with a time limit, no shell escape, and no files but their own and the sources'."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from site_gen.latex.scan.folders import ALLOWED, Folders

TIME_LIMIT = 60.0  # Each program may run for this many seconds.
PROGRAMS = ("latex", "dvisvgm", "kpsewhich")
INSTALL = (
    "Pictures need TeX. Install it and import again; on Debian: "
    "apt install texlive-latex-extra texlive-pictures texlive-plain-generic texlive-fonts-recommended "
    "cm-super dvisvgm"
)
ERROR = re.compile(
    r"^(?:!|(?P<file>\S+):(?P<line>\d+):) (?P<message>.+)(?:\n.*?(?P<command>\\\w+) ?$)?", re.M
)


class PictureError(Exception):
    """A failure to make a figure, with TeX's log if there is one."""

    def __init__(self, message: str, line: int = 1, log: str = "") -> None:
        super().__init__(message)
        self.line, self.log = line, log  # The line is counted within the picture.


def is_installed() -> bool:
    return all(map(shutil.which, PROGRAMS))


def has_file(name: str) -> bool:
    r"""Return whether TeX's installation has a file that `\input` finds under this bare name."""
    if not re.fullmatch(r"\w[\w.-]*", name) or not is_installed():
        return False
    found = subprocess.run(["kpsewhich", name], capture_output=True, text=True).stdout
    return os.path.isabs(found)


class Engine:
    """Runs TeX's programs in folders under the temporary directory `temp_dir`."""

    def __init__(self, folders: Folders, temp_dir: Path) -> None:
        self.folders, self.temp_dir = folders, temp_dir.resolve()
        linked = dict.fromkeys([*folders.roots, *folders.allowed, *folders.searched()])
        # Symbolic links are used, since a search path cannot hold every character that a folder's name can.
        self._links = {folder: self.temp_dir / f"sources-{number}" for number, folder in enumerate(linked)}
        for folder, link in self._links.items():
            link.symlink_to(folder)
        searched = [*(self._links[folder] for folder in folders.searched()), self.temp_dir]
        inherited = {
            name: value for name, value in os.environ.items() if re.match("PATH$|HOME$|TEXMF|LIBGS", name)
        }
        self._environment = {
            **inherited,
            # In this "paranoid" mode, TeX opens no hidden file, absolute path or path that starts with ../.
            "openin_any": "p",
            "openout_any": "p",
            "max_print_line": "1000",
            "TEXINPUTS": os.pathsep.join([".", *map(str, searched), ""]),
            "SOURCE_DATE_EPOCH": "0",
            "FORCE_SOURCE_DATE": "1",
        }

    def write(self, file: Path, tex: str) -> None:
        """Write TeX to a file. A path that starts with ../ goes through a link, since TeX may reject it."""

        def reachable(typed: re.Match[str]) -> str:
            for root in self.folders.roots:
                path = Path(os.path.realpath(root / typed[0]))
                if path.parent.is_dir() and (holder := self.folders.holder(path)):
                    return f"{self._links[holder].name}/{path.relative_to(holder)}"
            return typed[0]

        file.write_text(re.sub(r"(?<=\{)\.\./[^{}\n]+(?=\})", reachable, tex), "utf-8")

    def run(self, folder: Path, *command: str) -> subprocess.CompletedProcess[bytes]:
        """Run a program in `folder`. Raise `PictureError` if it times out or cannot be started."""
        try:
            return subprocess.run(
                command,
                cwd=folder,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TIME_LIMIT,
            )
        except subprocess.TimeoutExpired:
            raise PictureError(f"{command[0]} took more than {TIME_LIMIT:g} s") from None
        except OSError as error:
            raise PictureError(f"{command[0]} cannot be started: {error.strerror}") from None

    def latex(self, folder: Path, job: str, *arguments: str) -> None:
        """Run latex, and raise `PictureError` if it fails or has read a file that is not allowed."""
        flags = (
            "-no-shell-escape",
            "-interaction=batchmode",
            "-halt-on-error",
            "-file-line-error",
            "-recorder",
        )
        done = self.run(folder, "latex", *flags, f"-jobname={job}", *arguments)
        log = _text(folder / f"{job}.log")
        # The inputs are checked first, since even an error message could quote a file. Not every TeX honours
        # openin_any.
        for read in re.findall(r"^INPUT (.+)", _text(folder / f"{job}.fls"), re.M):
            if not self._may_read(folder / read):
                raise PictureError(f"it reads {Path(read).name}, which is outside {ALLOWED}", log=log)
        if done.returncode:
            raise _failure(log)

    def svg(self, folder: Path, *arguments: str) -> bytes:
        """Run dvisvgm, and return the SVG."""
        done = self.run(
            folder, "dvisvgm", "--no-fonts", "--stdout", "--verbosity=3", "--precision=3", *arguments
        )
        if done.returncode or not done.stdout:
            reason = " ".join(done.stderr.decode(errors="replace").split())
            raise PictureError(f"dvisvgm failed: {reason[:200]}")
        return done.stdout

    def _may_read(self, file: Path) -> bool:
        return (
            file in self.folders
            or file.resolve().is_relative_to(self.temp_dir)
            or file.name == "texmf.cnf"
            or any(Path(os.path.abspath(file)).is_relative_to(tree) for tree in _trees())
        )


@cache
def _trees() -> list[str]:
    """Return the folders of TeX's own files."""
    listed = subprocess.run(["kpsewhich", "-expand-braces=$TEXMF"], capture_output=True, text=True).stdout
    return [tree.lstrip("!") for tree in listed.strip().split(os.pathsep) if tree]


def _text(file: Path) -> str:
    """Return a file's text, or an empty string if the file is missing."""
    return file.read_text("utf-8", "replace") if file.exists() else ""


def _failure(log: str) -> PictureError:
    """Return the first error in a LaTeX log as an exception."""
    error = ERROR.search(log)
    if not error:
        return PictureError("latex failed", log=log)
    message = error["message"].rstrip(".")
    if message == "Undefined control sequence":
        message += f" {error['command'] or ''}"
    is_in_picture = error["file"] == "./picture.tex"
    line = int(error["line"]) if is_in_picture else 1
    return PictureError(message, line, log)

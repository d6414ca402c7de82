"""Runs TeX's programs with a time limit, no shell escape, and no files but their own and the sources'."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from site_gen.latex.scan.folders import ALLOWED_FOLDERS_TEXT, Folders

TIME_LIMIT = 60.0  # Each program may run for this many seconds.
PROGRAMS = ("latex", "dvisvgm", "kpsewhich")
INSTALLATION_HINT = (
    "Pictures need TeX. Install it and import again; on Debian: "
    "apt install texlive-latex-extra texlive-pictures texlive-plain-generic texlive-fonts-recommended "
    "cm-super dvisvgm"
)
MAX_REASON_LENGTH = 200  # A message quotes this many characters of a program's error output.
BARE_FILE_NAME = re.compile(r"\w[\w.-]*")  # This matches `glyphtounicode.tex`, and no path or option.
# This matches `PATH` and the start of `TEXMFHOME`.
INHERITED_VARIABLE = re.compile("PATH$|HOME$|TEXMF|LIBGS")
PATH_INTO_PARENT = re.compile(r"(?<=\{)\.\./[^{}\n]+(?=\})")  # This matches the path in `{../data/a.csv}`.
# This matches a line such as `INPUT ./picture.tex` in the .fls file, where LaTeX lists what it has opened.
RECORDED_INPUT = re.compile(r"^INPUT (.+)", re.M)
# This matches `! Message` and `./picture.tex:3: Message`, and a command at the end of the next line.
LOG_ERROR = re.compile(
    r"^(?:!|(?P<file>\S+):(?P<line>\d+):) (?P<message>.+)(?:\n.*?(?P<command>\\\w+) ?$)?", re.M
)


class PictureError(Exception):
    """A failure to make a figure, with TeX's log if there is one."""

    def __init__(self, message: str, line: int = 1, log: str = "") -> None:
        super().__init__(message)
        self.line = line  # The line is counted within the picture.
        self.log = log


def is_installed() -> bool:
    """Return whether all the programs that draw pictures are on `PATH`."""
    return all(shutil.which(program) for program in PROGRAMS)


def tex_installation_has_file(name: str) -> bool:
    r"""Return whether TeX's installation has a file that `\input` finds under this bare name."""
    if not BARE_FILE_NAME.fullmatch(name) or not is_installed():
        return False
    path = subprocess.run(["kpsewhich", name], capture_output=True, text=True).stdout
    # kpsewhich also looks in the working directory, and prints a relative path for a file there.
    return os.path.isabs(path)


class Engine:
    """Runs TeX's programs in folders under the temporary directory `temp_dir`."""

    def __init__(self, folders: Folders, temp_dir: Path) -> None:
        self.folders = folders
        self.temp_dir = temp_dir.resolve()

        # TeX reaches each folder of the sources through a symbolic link with a plain name, since its search
        # path cannot hold every character that a folder's name can.
        self._link_by_folder: dict[Path, Path] = {}
        source_folders = dict.fromkeys([*folders.roots, *folders.other_permitted, *folders.search_path()])
        for number, folder in enumerate(source_folders):
            link = self.temp_dir / f"sources-{number}"
            link.symlink_to(folder)
            self._link_by_folder[folder] = link

        links_to_search = [self._link_by_folder[folder] for folder in folders.search_path()]
        self._environment = _tex_environment([*links_to_search, self.temp_dir])

    def write(self, file: Path, tex: str) -> None:
        """Write TeX code to a file.

        TeX may refuse to open a path such as `../data/a.csv`, so each path that starts with ../ is replaced
        with one that reaches the same file through a symbolic link.
        """
        tex_with_links = PATH_INTO_PARENT.sub(lambda match: self._path_through_link(match[0]), tex)
        file.write_text(tex_with_links, encoding="utf-8")

    def _path_through_link(self, relative_path: str) -> str:
        """Return a path such as `../data/a.csv` as `sources-1/data/a.csv`, which starts at a symbolic link.

        A path that leads into no permitted folder is returned unchanged.
        """
        for root in self.folders.roots:
            real_path = Path(os.path.realpath(root / relative_path))
            # Only the folder has to exist, since the path may lack a suffix that TeX will add, such as .sty.
            if not real_path.parent.is_dir():
                continue
            permitted_folder = self.folders.folder_containing(real_path)
            if permitted_folder:
                link = self._link_by_folder[permitted_folder]
                return f"{link.name}/{real_path.relative_to(permitted_folder)}"
        return relative_path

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

    def run_latex(self, folder: Path, job_name: str, *arguments: str) -> None:
        """Run latex, and raise `PictureError` if it fails or has read a file that is not allowed."""
        flags = (
            "-no-shell-escape",
            "-interaction=batchmode",
            "-halt-on-error",
            "-file-line-error",
            "-recorder",  # LaTeX then lists the files that it opens in a .fls file.
        )
        process = self.run(folder, "latex", *flags, f"-jobname={job_name}", *arguments)
        log = _read_text_if_present(folder / f"{job_name}.log")

        # Forbidden files are checked for first, since even an error message could quote from one.
        forbidden_file = self._first_forbidden_input(folder, job_name)
        if forbidden_file:
            message = f"it reads {forbidden_file.name}, which is outside {ALLOWED_FOLDERS_TEXT}"
            raise PictureError(message, log=log)
        if process.returncode != 0:
            raise _first_error(log)

    def _first_forbidden_input(self, folder: Path, job_name: str) -> Path | None:
        """Return the first file that a run of latex has read although it may not, or None.

        This check is needed since not every TeX obeys the setting that limits which files it opens.
        """
        list_of_opened_files = _read_text_if_present(folder / f"{job_name}.fls")
        for input_path in RECORDED_INPUT.findall(list_of_opened_files):
            if not self._may_read(folder / input_path):
                return Path(input_path)
        return None

    def run_dvisvgm(self, folder: Path, *arguments: str) -> bytes:
        """Run dvisvgm, and return the SVG."""
        flags = ("--no-fonts", "--stdout", "--verbosity=3", "--precision=3")
        process = self.run(folder, "dvisvgm", *flags, *arguments)
        if process.returncode != 0 or not process.stdout:
            error_output = process.stderr.decode(errors="replace")
            reason = " ".join(error_output.split())
            raise PictureError(f"dvisvgm failed: {reason[:MAX_REASON_LENGTH]}")
        return process.stdout

    def _may_read(self, file: Path) -> bool:
        """Return whether a file belongs to the sources, to this run or to TeX's installation."""
        if self.folders.permits(file) or file.resolve().is_relative_to(self.temp_dir):
            return True
        if file.name == "texmf.cnf":  # TeX's configuration may lie outside the folders of its installation.
            return True
        # Unlike `resolve`, `abspath` follows no symbolic link, so a link inside the installation counts too.
        absolute_path = Path(os.path.abspath(file))
        return any(absolute_path.is_relative_to(folder) for folder in _tex_installation_folders())


@cache
def _tex_installation_folders() -> list[str]:
    """Return the folders of TeX's own files."""
    search_path = subprocess.run(
        ["kpsewhich", "-expand-braces=$TEXMF"], capture_output=True, text=True
    ).stdout
    folders = search_path.strip().split(os.pathsep)
    # kpathsea puts `!!` before a folder that it searches only through its index.
    return [folder.lstrip("!") for folder in folders if folder]


def _read_text_if_present(file: Path) -> str:
    """Return a file's text, or an empty string if the file is missing."""
    if not file.exists():
        return ""
    return file.read_text(encoding="utf-8", errors="replace")


def _tex_environment(search_folders: list[Path]) -> dict[str, str]:
    """Return the environment variables for TeX's programs, which find their inputs in these folders."""
    inherited_variables = {
        name: value for name, value in os.environ.items() if INHERITED_VARIABLE.match(name)
    }
    # An empty item at the end of a search path stands for TeX's own folders.
    search_path = [".", *map(str, search_folders), ""]
    return {
        **inherited_variables,
        # In this "paranoid" mode, TeX opens no hidden file, absolute path or path that starts with ../.
        "openin_any": "p",
        "openout_any": "p",
        "max_print_line": "1000",  # TeX would otherwise break the lines of its log, and with them a message.
        "TEXINPUTS": os.pathsep.join(search_path),
        # With a fixed date, the same input always gives the same output.
        "SOURCE_DATE_EPOCH": "0",
        "FORCE_SOURCE_DATE": "1",
    }


def _first_error(log: str) -> PictureError:
    """Return the first error in a LaTeX log as an exception."""
    error = LOG_ERROR.search(log)
    if not error:
        return PictureError("latex failed", log=log)

    message = error["message"].rstrip(".")
    if message == "Undefined control sequence":  # This message of TeX does not itself name the command.
        undefined_command = error["command"] or ""
        message += f" {undefined_command}"
    # An error in another file, such as a package, is reported at the picture's first line.
    is_in_picture = error["file"] == "./picture.tex"
    line = int(error["line"]) if is_in_picture else 1
    return PictureError(message, line, log)

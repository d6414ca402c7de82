"""The paths of this machine that must not show in a demo's output."""

import os
import site
import sys
from pathlib import Path

from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.process.fork_servers import WORKER
from site_gen.run.worker.protocol import HOME


def stand_ins_for(scratch: Path, demo_folder: Path, interpreter: Interpreter) -> dict[str, str]:
    """Return the text that replaces each of this machine's paths in a demo's output, such as "~" for home.

    `demo_folder` lies inside `scratch`. With the stand-in ".", FOLDER/a.csv is shown as a.csv.
    """
    # If a path is given a stand-in twice, the later one wins.
    stand_ins = _stand_ins_for_home() | _stand_ins_for_python(interpreter)
    stand_ins[WORKER] = "."  # This folder holds the part of site-gen that runs in the demo's process.
    stand_ins[demo_folder] = "."
    stand_ins[scratch / HOME] = "~"
    for ancestor in demo_folder.parents:
        if ancestor.is_relative_to(scratch):
            stand_ins[ancestor] = os.path.relpath(ancestor, demo_folder)

    # The path "/" is left out, since it would match every slash. It is the only path of one part.
    return {str(path): stand_in for path, stand_in in stand_ins.items() if len(path.parts) > 1}


def _stand_ins_for_home() -> dict[Path, str]:
    """Return the replacements for the builder's home folder, and for its programs and packages in there."""
    home = Path.home()
    stand_ins = {}
    # These folders are replaced even where the home folder itself is not, as /root/bin is by ~/bin.
    for program_folder in os.get_exec_path():
        if program_folder.startswith(f"{home}/"):
            stand_ins[Path(program_folder)] = program_folder.replace(str(home), "~")
    stand_ins[Path(site.getuserbase())] = "~/.local"  # `pip install --user` puts packages there.

    # A home such as /home/ann has to be hidden. A short one such as /root is left as it is, since it names
    # nobody, and a demo may print the same text with another meaning.
    may_name_a_person = len(home.parts) > 2  # The parts of /root are "/" and "root".
    if may_name_a_person:
        stand_ins[home] = "~"
    return stand_ins


def _stand_ins_for_python(interpreter: Interpreter) -> dict[Path, str]:
    """Return the replacements for where Python is installed, and for the folders that it imports from."""
    stand_ins = {}
    # `sys.executable` is the builder's Python, which is not the demo's if the demo has its own environment.
    for python_path in (sys.executable, interpreter.executable, interpreter.standard_library):
        # The prefix of a system's Python, such as /usr, holds much besides Python, so it is left as it is.
        is_system_python = python_path.startswith("/usr/")
        if not is_system_python:
            # The path is like PREFIX/bin/python or PREFIX/lib/python3.12.
            prefix = Path(python_path).parent.parent
            stand_ins[prefix] = "python"

    import_folders = [
        *interpreter.package_folders,
        *interpreter.editable_folders,
        interpreter.standard_library,
    ]
    for import_folder in import_folders:
        # `Scrubber` drops a "." together with its slash, so FOLDER/numpy/linalg.py becomes numpy/linalg.py.
        stand_ins[Path(import_folder)] = "."

    # Without a stand-in of its own, PREFIX/bin/python would be shown as "python/bin/python".
    stand_ins[Path(interpreter.executable)] = "python"
    return stand_ins

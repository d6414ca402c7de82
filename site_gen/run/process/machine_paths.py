"""The paths of this machine that must not show in a demo's output."""

import os
import site
import sys
from pathlib import Path

from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.process.fork_servers import WORKER
from site_gen.run.worker.protocol import HOME


def stand_ins_for(scratch: Path, folder: Path, interpreter: Interpreter) -> dict[str, str]:
    """Return the replacement for each path. A folder that becomes "." vanishes from the paths below it."""
    home = Path.home()
    replacements = {}
    for path in os.get_exec_path():
        if path.startswith(f"{home}/"):
            replacements[Path(path)] = path.replace(str(home), "~")
    replacements[Path(site.getuserbase())] = "~/.local"
    if len(home.parts) > 2:  # /root names nobody, and may be a demo's own word.
        replacements[home] = "~"
    for python_path in (sys.executable, interpreter.executable, interpreter.standard_library):
        if not python_path.startswith("/usr/"):
            prefix = Path(python_path).parent.parent  # The path is like PREFIX/bin/python.
            replacements[prefix] = "python"
    importable = [*interpreter.package_folders, *interpreter.editable_folders, interpreter.standard_library]
    replacements |= dict.fromkeys([*map(Path, importable), WORKER, folder], ".")
    replacements[Path(interpreter.executable)] = "python"
    replacements[scratch / HOME] = "~"
    for above in folder.parents:
        if above.is_relative_to(scratch):
            replacements[above] = os.path.relpath(above, folder)
    # The root folder is left out, since it would match every slash.
    return {str(path): stand_in for path, stand_in in replacements.items() if len(path.parts) > 1}

"""The dictionary as a commit has it, in a scratch folder."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from site_gen import layout
from site_gen.git import git, run_git
from site_gen.problems import Problems, SiteGenError, UsageError
from site_gen.publish.config import settings_in
from site_gen.read.dictionary import read_dictionary
from site_gen.read.history import history_of
from site_gen.read.model import Demo
from site_gen.run.job import job_for


@contextmanager
def checked_out(root: Path, revision: str) -> Iterator[Path]:
    """A commit from before the dictionary began gives an empty one."""
    commit = _commit(root, revision)
    with TemporaryDirectory(prefix="site-gen-") as scratch:
        folder = Path(scratch, "dictionary").resolve()
        (folder / "docs").mkdir(parents=True)  # MkDocs needs this folder, and git keeps no empty one.
        if git(root, "rev-parse", "--verify", f"{commit}:./{layout.CONFIG}"):
            # With an index of its own, the repository stays as it is. An archive could leave files out.
            run_git(
                folder,
                *("read-tree", "--reset", "-u", "--no-sparse-checkout", "--no-recurse-submodules"),
                str(git(root, "rev-parse", f"{commit}:./")),
                GIT_DIR=str(git(root, "rev-parse", "--absolute-git-dir")),
                GIT_WORK_TREE=str(folder),
                GIT_INDEX_FILE=f"{scratch}/index",
            )
        else:
            (folder / layout.CONFIG).write_text("{site_name: Empty, theme: material, plugins: [site-gen]}")
        yield folder


def changed_since(root: Path, revision: str, demos: list[Demo]) -> list[Demo]:
    """Those that would have to run again. A demo that cannot be read in that commit counts as new."""
    known: set[str] = set()
    with checked_out(root, revision) as folder, suppress(Problems):
        earlier, _ = read_dictionary(folder, settings_in(folder).limits)
        known = {job_for(demo).key for demo in earlier.demos.values()}
    return [demo for demo in demos if job_for(demo).key not in known]


def _commit(root: Path, revision: str) -> str:
    if commit := git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"):
        return commit
    history = history_of(root)
    if history.is_shallow:
        raise SiteGenError(
            f"this shallow clone lacks {revision}; get its history with 'git fetch --unshallow'"
        )
    if not history.head:
        raise SiteGenError("there is no history to compare with; commit the dictionary with git first")
    raise UsageError(f"git knows no commit '{revision}'; name one commit, such as HEAD~1 or origin/main")

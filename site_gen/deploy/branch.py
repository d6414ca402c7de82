"""The remote branch that holds the published site, perhaps beside other people's files."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from site_gen import layout
from site_gen.deploy import jekyll
from site_gen.deploy.record import RECORD, Deployed, last_deploy
from site_gen.git import GitError, blob_ids, commit_of, git, remote_url, run_git
from site_gen.problems import SiteGenError
from site_gen.publish.destination import Destination

OF_THE_BRANCH = {"CNAME", jekyll.OFF_SWITCH}  # GitHub reads these in the root, so we never remove them.
SCRATCH_REF = "refs/site-gen/deploy"  # A commit has to be made on some ref, and this one is no branch.


@dataclass(frozen=True)
class Commit:
    """A commit on top of the branch that has not been pushed yet."""

    id: str | None  # There is no commit if nothing would change.
    removed: list[str]  # These addresses of the last deploy are gone.
    replaced: list[str]  # The commit changes or deletes these files, which someone else wrote or edited.


@dataclass(frozen=True)
class Branch:
    """The remote branch that the site is deployed to, as it was when it was fetched."""

    destination: Destination
    tip: str | None  # The id of the last commit, or None if the branch does not exist yet.

    @classmethod
    def fetched(cls, destination: Destination) -> "Branch":
        """Fetch and return the branch. Raise an error if git is not set up, or if it holds the sources."""
        root, remote, name = destination.root, destination.remote, destination.branch
        if not remote_url(root, remote):
            raise SiteGenError(
                f"there is no git remote '{remote}' to deploy to; add it: git remote add {remote} URL"
            )
        if not git(root, "var", "GIT_COMMITTER_IDENT"):
            raise SiteGenError(
                "git does not know who you are; set user.name and user.email with 'git config'"
            )
        exists = run_git(root, "ls-remote", remote, f"refs/heads/{name}")
        if exists:
            run_git(root, "fetch", "--no-tags", remote, f"+refs/heads/{name}:{destination.ref}")
        # A branch that the remote lacks is judged by the local one of its name, unless that is gh-pages.
        ref = destination.ref if exists else f"refs/heads/{name}"
        may_be_anything = name == "gh-pages" and not exists
        holds_sources = not may_be_anything and git(root, "cat-file", "-t", f"{ref}:./{layout.CONFIG}")
        if holds_sources or name == git(root, "branch", "--show-current"):
            raise SiteGenError(
                f"the branch {name} holds the sources; set another 'remote_branch' in mkdocs.yml"
            )
        return cls(destination, git(root, "rev-parse", destination.ref) if exists else None)

    @cached_property
    def last_deploy(self) -> Deployed:
        return last_deploy(self.destination.root, self.tip, self.destination.folder())

    def refuse_rollback(self) -> None:
        """Raise an error if HEAD is behind the commit that was last published.

        A commit that no branch holds was amended or rebased, so HEAD may lack it.
        """
        root, published = self.destination.root, self.last_deploy.commit
        if not published or self._head_contains(published):
            return
        # Our copies of the remote's branches may be as far behind as HEAD is.
        is_shallow = git(root, "rev-parse", "--is-shallow-repository") == "true"
        unshallow = ["--unshallow"] if is_shallow else []
        copies = f"+refs/heads/*:refs/remotes/{self.destination.remote}/*"
        run_git(root, "fetch", "--no-tags", "--prune", *unshallow, self.destination.remote, copies)
        if self._head_contains(published):
            return
        branches = git(root, "branch", "--all", "--format=%(refname:short)", "--contains", published)
        holders = [name for name in (branches or "").split() if not name.endswith("/HEAD")]
        if holders:
            where = f"is on {holders[0]} but not in HEAD"
        elif not commit_of(root, published) and self._head_time() < self.last_deploy.time:
            where = "is newer than HEAD and was never pushed"  # Amending or rebasing gives a later time.
        else:
            return  # The published commit was amended or rebased.
        raise SiteGenError(
            f"the public site was built from the commit {published[:12]}, which {where}, so this deploy "
            "would roll it back; pull or merge that commit, or pass --allow-rollback"
        )

    def commit(self, files: Mapping[str, bytes]) -> Commit:
        """Commit a site's files, without touching the index, the working tree or any local branch."""
        root, folder = self.destination.root, self.destination.folder()
        present = blob_ids(root, self.tip) if self.tip else {}
        ours = {folder + address: blob for address, blob in self.last_deploy.files.items()}
        contents = self._contents(files, present)
        ours_on_branch = ours.keys() & present.keys()
        removed = sorted(ours_on_branch - contents.keys() - OF_THE_BRANCH)

        # The record holds git's ids of the files, so a first commit is made without it.
        site_commit = self._import(contents, removed)
        site = blob_ids(root, site_commit)
        published = {address: site[folder + address] for address in files if folder + address in site}
        has_same_files = site == present
        has_same_record = published == self.last_deploy.files
        if has_same_files and has_same_record:
            return Commit(id=None, removed=[], replaced=[])
        record = Deployed(commit_of(root, "HEAD"), published, self._head_time()).as_json()
        commit = self._import({folder + RECORD: record}, [], tree_of=site_commit)
        replaced = []
        for path in sorted({*present, *ours}):
            is_changed_now = present.get(path) != site.get(path)
            was_changed_by_others = present.get(path) != ours.get(path)
            if is_changed_now and was_changed_by_others and not self._is_same_domain(path, contents):
                replaced.append(path)
        return Commit(commit, [path.removeprefix(folder) for path in removed], replaced)

    def push(self, commit: Commit) -> str:
        """Push a commit, and return a line for the user. Git refuses if the branch has moved meanwhile."""
        root, remote, name = self.destination.root, self.destination.remote, self.destination.branch
        if not commit.id:
            return f"The branch {name} of {remote} has this site already."
        try:
            run_git(root, "push", remote, f"{commit.id}:refs/heads/{name}")
        except GitError as error:
            raise SiteGenError(f"the site is built, but not deployed: {error}") from None
        return f"Deployed to the branch {name} of {remote}."

    def _contents(self, files: Mapping[str, bytes], present: Collection[str]) -> dict[str, bytes]:
        """Return what to write for a site's files, keyed by path on a branch that has the `present` files."""
        root, folder = self.destination.root, self.destination.folder()
        contents = {}
        if jekyll.OFF_SWITCH not in present:
            ours = {folder + address for address in (*files, *self.last_deploy.files)}
            of_others = set(present) - ours
            if self.tip and jekyll.is_needed_by(of_others, root, self.tip):
                files = jekyll.adapted(files, folder, root, self.tip)
            else:
                contents[jekyll.OFF_SWITCH] = b""
        for address, content in files.items():
            path = address if address == "CNAME" else folder + address
            contents[path] = content
        return contents

    def _head_time(self) -> int:
        return int(git(self.destination.root, "log", "-1", "--no-show-signature", "--format=%ct") or 0)

    def _head_contains(self, commit: str) -> bool:
        return git(self.destination.root, "merge-base", "--is-ancestor", commit, "HEAD") is not None

    def _is_same_domain(self, path: str, contents: dict[str, bytes]) -> bool:
        """Return whether the path is `CNAME`, and its new content names the domain that the branch has."""
        if path != "CNAME":
            return False
        new_domain = contents.get(path, b"").decode(errors="replace").strip()
        old_domain = git(self.destination.root, "cat-file", "blob", f"{self.tip}:CNAME")
        return new_domain == old_domain

    def _import(self, contents: dict[str, bytes], removed: list[str], tree_of: str | None = None) -> str:
        """Return a new commit on the tip, with these changes to the tip's files or to those of `tree_of`.

        git-fast-import(1) describes the commands.
        """
        root = self.destination.root
        committer = run_git(root, "var", "GIT_COMMITTER_IDENT")
        message = f"Publish {git(root, 'rev-parse', '--short', 'HEAD') or 'the site'}"
        commands = [f"commit {SCRATCH_REF}\ncommitter ".encode(), committer, _data(message.encode())]
        if self.tip:
            commands.append(f"from {self.tip}\n".encode())
        if tree_of:
            tree = git(root, "rev-parse", f"{tree_of}:")
            commands.append(f'M 040000 {tree} ""\n'.encode())
        for path in removed:
            commands.append(b"D %s\n" % _quoted(path))
        for path, content in contents.items():
            modify = b"M 644 inline %s\n" % _quoted(path)
            commands.append(modify + _data(content))
        run_git(root, "fast-import", "--quiet", "--force", given=b"".join(commands))
        commit = str(git(root, "rev-parse", SCRATCH_REF))
        run_git(root, "update-ref", "-d", SCRATCH_REF)
        return commit


def _data(content: bytes) -> bytes:
    """Return content as a `data` command of git fast-import."""
    return b"data %d\n%s\n" % (len(content), content)


def _quoted(path: str) -> bytes:
    """Return a path in the C-style quotes of git fast-import."""
    escaped = os.fsencode(path).replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n")
    return b'"%s"' % escaped

"""The remote branch that holds the published site, perhaps beside other people's files."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from site_gen import layout
from site_gen.deploy import jekyll
from site_gen.deploy.record import RECORD_FILE, DeployRecord, last_deploy
from site_gen.git import GitError, blob_ids, blob_ids_in_subfolder, commit_of, git, remote_url, run_git
from site_gen.problems import SiteGenError
from site_gen.publish.destination import Destination

# GitHub reads these files in the branch's root, so we never remove them.
GITHUB_SETTINGS_FILES = {"CNAME", jekyll.NOJEKYLL_FILE}
SHORT_ID_LENGTH = 12  # A message shows this many digits of a commit's id.
SCRATCH_REF = "refs/site-gen/deploy"  # A commit has to be made on some ref, and this one is no branch.


@dataclass(frozen=True)
class Commit:
    """A commit on top of the branch that has not been pushed yet."""

    id: str | None  # There is no commit if nothing would change.
    removed_addresses: list[str]  # These addresses of the last deploy are gone.
    # The commit changes or deletes these files, which someone else wrote or edited.
    overwritten_paths: list[str]


@dataclass(frozen=True)
class Branch:
    """The remote branch that the site is deployed to, as it was when it was fetched."""

    destination: Destination
    tip: str | None  # The id of the last commit, or None if the branch does not exist yet.

    @classmethod
    def fetch(cls, destination: Destination) -> "Branch":
        """Fetch and return the branch. Raise an error if git is not set up, or if it holds the sources."""
        root, remote, branch_name = destination.root, destination.remote, destination.branch
        _require_git_setup(root, remote)

        exists_on_remote = bool(run_git(root, "ls-remote", remote, f"refs/heads/{branch_name}"))
        if exists_on_remote:
            # The "+" lets git update our copy even if the branch's history was rewritten.
            run_git(root, "fetch", "--no-tags", remote, f"+refs/heads/{branch_name}:{destination.ref}")

        is_checked_out = branch_name == git(root, "branch", "--show-current")
        if is_checked_out or _holds_sources(destination, exists_on_remote):
            raise SiteGenError(
                f"the branch {branch_name} holds the sources; set another 'remote_branch' in mkdocs.yml"
            )

        tip = git(root, "rev-parse", destination.ref) if exists_on_remote else None
        return cls(destination, tip)

    @cached_property
    def last_deploy(self) -> DeployRecord:
        """The record of what was last published into the site's folder on the branch."""
        return last_deploy(self.destination.root, self.tip, self.destination.folder())

    def refuse_rollback(self) -> None:
        """Raise an error if HEAD lacks the last published commit, unless that was amended or rebased."""
        published_commit = self.last_deploy.commit
        if not published_commit or self._head_contains(published_commit):
            return
        # A shallow or outdated clone may not know where that commit is, so we fetch and look again.
        self._fetch_whole_history()
        if self._head_contains(published_commit):
            return

        branch_names = self._branches_containing(published_commit)
        if branch_names:
            whereabouts = f"is on {branch_names[0]} but not in HEAD"
        elif self._lacks_commit(published_commit) and self.last_deploy.time > self._head_time():
            # HEAD is older than the published commit, so it cannot have come from amending or rebasing it.
            whereabouts = "is newer than HEAD and was never pushed"
        else:
            return  # No branch has the published commit any more, so it was amended or rebased.
        raise SiteGenError(
            f"the public site was built from the commit {published_commit[:SHORT_ID_LENGTH]}, "
            f"which {whereabouts}, so this deploy would roll it back; "
            "pull or merge that commit, or pass --allow-rollback"
        )

    def _fetch_whole_history(self) -> None:
        """Fetch all branches of the remote, with the commits that a shallow clone lacks."""
        root, remote = self.destination.root, self.destination.remote
        options = ["--no-tags", "--prune"]
        is_shallow = git(root, "rev-parse", "--is-shallow-repository") == "true"
        if is_shallow:
            options.append("--unshallow")  # Git refuses this option in a complete clone.
        run_git(root, "fetch", *options, remote, f"+refs/heads/*:refs/remotes/{remote}/*")

    def _branches_containing(self, commit: str) -> list[str]:
        """Return the names of the local and remote branches that have a commit in their history."""
        output = git(
            self.destination.root, "branch", "--all", "--format=%(refname:short)", "--contains", commit
        )
        if not output:
            return []
        # A name such as origin/HEAD only points to another branch.
        return [name for name in output.split() if not name.endswith("/HEAD")]

    def commit(self, content_by_address: Mapping[str, bytes]) -> Commit:
        """Commit a site's files, and leave the index, working tree and branches alone.

        An address starts at the site's folder, and a path at the branch's root. A blob id is a file's hash.
        """
        root, folder = self.destination.root, self.destination.folder()
        old_blob_id_by_path = blob_ids(root, self.tip) if self.tip else {}
        old_paths = old_blob_id_by_path.keys()
        content_by_path = self._contents_by_path(content_by_address, old_paths)
        removed_paths = self._obsolete_paths(old_paths, new_paths=content_by_path.keys())

        # The deploy's record lists the blob ids of the files, so they are first committed without it.
        commit_without_record = self._create_commit(content_by_path, removed_paths)
        new_blob_id_by_path = blob_ids(root, commit_without_record)
        blob_id_by_address = blob_ids_in_subfolder(new_blob_id_by_path, folder, content_by_address.keys())

        has_same_files = new_blob_id_by_path == old_blob_id_by_path
        # The record can be outdated even so, as when someone else has pushed the very same files.
        is_record_up_to_date = blob_id_by_address == self.last_deploy.files
        if has_same_files and is_record_up_to_date:
            return Commit(id=None, removed_addresses=[], overwritten_paths=[])

        commit_id = self._commit_with_record(commit_without_record, blob_id_by_address)
        removed_addresses = [path.removeprefix(folder) for path in removed_paths]
        overwritten_paths = self._overwritten_paths(old_blob_id_by_path, new_blob_id_by_path, content_by_path)
        return Commit(commit_id, removed_addresses, overwritten_paths)

    def _obsolete_paths(self, branch_paths: Collection[str], new_paths: Collection[str]) -> list[str]:
        """Return the paths to remove: those that the last deploy published, and this one does not.

        The files that configure GitHub Pages, such as CNAME, are never removed.
        """
        our_paths_on_branch = set(self._deployed_blob_ids()).intersection(branch_paths)
        return sorted(our_paths_on_branch.difference(new_paths, GITHUB_SETTINGS_FILES))

    def _commit_with_record(self, base_commit: str, blob_ids_by_address: dict[str, str]) -> str:
        """Create a commit with the files of `base_commit` and this deploy's record, and return its id."""
        source_commit = commit_of(self.destination.root, "HEAD")
        record = DeployRecord(commit=source_commit, files=blob_ids_by_address, time=self._head_time())
        record_path = self.destination.folder() + RECORD_FILE
        return self._create_commit({record_path: record.as_json()}, removed_paths=[], base_commit=base_commit)

    def _deployed_blob_ids(self) -> dict[str, str]:
        """Return git's id of each file that the last deploy published, keyed by its path on the branch."""
        folder = self.destination.folder()
        return {folder + address: blob_id for address, blob_id in self.last_deploy.files.items()}

    def _overwritten_paths(
        self, old_blob_ids: Mapping[str, str], new_blob_ids: Mapping[str, str], contents: dict[str, bytes]
    ) -> list[str]:
        """Return the paths at which the new commit undoes what someone else wrote, edited or deleted.

        The blob ids are those of the branch before and after that commit, and `contents` is what it writes.
        """
        deployed_blob_ids = self._deployed_blob_ids()
        paths = []
        for path in sorted(old_blob_ids.keys() | deployed_blob_ids.keys()):
            is_changed_now = old_blob_ids.get(path) != new_blob_ids.get(path)
            was_changed_by_others = old_blob_ids.get(path) != deployed_blob_ids.get(path)
            is_overwritten = is_changed_now and was_changed_by_others
            # A CNAME file that still names the same domain undoes nothing, even if its white space differs.
            if is_overwritten and not self._is_cname_with_same_domain(path, contents):
                paths.append(path)
        return paths

    def push(self, commit: Commit) -> str:
        """Push a commit, and return a line for the user. Git refuses if the branch has moved meanwhile."""
        root, remote, branch_name = self.destination.root, self.destination.remote, self.destination.branch
        if not commit.id:  # No commit was made, since it would have changed nothing.
            return f"The branch {branch_name} of {remote} has this site already."
        try:
            run_git(root, "push", remote, f"{commit.id}:refs/heads/{branch_name}")
        except GitError as error:
            raise SiteGenError(f"the site is built, but not deployed: {error}") from None
        return f"Deployed to the branch {branch_name} of {remote}."

    def _contents_by_path(
        self, files: Mapping[str, bytes], branch_paths: Collection[str]
    ) -> dict[str, bytes]:
        """Return what to write to the branch for a site's files, keyed by path.

        `files` are keyed by address, and `branch_paths` are the paths that the branch has now.
        """
        root, folder = self.destination.root, self.destination.folder()
        contents = {}
        # GitHub Pages runs Jekyll unless the branch has a `.nojekyll` file. Jekyll would damage our site, so
        # we turn it off. If other people's files need it, we protect our files from it instead.
        is_jekyll_on = jekyll.NOJEKYLL_FILE not in branch_paths
        if is_jekyll_on:
            our_paths = {folder + address for address in (*files, *self.last_deploy.files)}
            other_peoples_paths = set(branch_paths) - our_paths
            if self.tip and jekyll.is_needed_by(other_peoples_paths, root, self.tip):
                files = jekyll.protect_files(files, folder, root, self.tip)
            else:
                contents[jekyll.NOJEKYLL_FILE] = b""  # This empty file turns Jekyll off.

        for address, content in files.items():
            # GitHub reads the custom domain only from a CNAME in the branch's root.
            path = address if address == "CNAME" else folder + address
            contents[path] = content
        return contents

    def _lacks_commit(self, commit: str) -> bool:
        """Return whether a commit is missing from this repository."""
        return not commit_of(self.destination.root, commit)

    def _head_time(self) -> int:
        """Return when HEAD was committed, in seconds since the epoch, or 0 if there is no commit."""
        timestamp = git(self.destination.root, "log", "-1", "--no-show-signature", "--format=%ct")
        return int(timestamp) if timestamp else 0

    def _head_contains(self, commit: str) -> bool:
        """Return whether a commit is HEAD or one of its ancestors."""
        # This command answers by its exit status alone, and `git` returns None if that is not 0.
        output = git(self.destination.root, "merge-base", "--is-ancestor", commit, "HEAD")
        return output is not None

    def _is_cname_with_same_domain(self, path: str, contents: dict[str, bytes]) -> bool:
        """Return whether the path is `CNAME`, and its new content names the domain that the branch has."""
        if path != "CNAME":
            return False
        new_content = contents.get(path, b"")
        new_domain = new_content.decode(errors="replace").strip()
        old_domain = git(self.destination.root, "cat-file", "blob", f"{self.tip}:CNAME")
        return new_domain == old_domain

    def _create_commit(
        self, contents: dict[str, bytes], removed_paths: list[str], base_commit: str | None = None
    ) -> str:
        """Create a commit whose parent is the tip, and return its id.

        It starts from the files of `base_commit`, or by default from those of the tip. It then deletes the
        `removed_paths`, and writes the `contents`, which are keyed by path.
        """
        root = self.destination.root
        commands = [self._commit_command()]
        if base_commit:
            commands.append(_replace_all_files_command(root, base_commit))
        for path in removed_paths:
            commands.append(_delete_file_command(path))
        for path, content in contents.items():
            commands.append(_write_file_command(path, content))

        # Git makes the commit on a temporary ref, which is deleted once we have read the id from it.
        run_git(root, "fast-import", "--quiet", "--force", given=b"".join(commands))
        commit_id = str(git(root, "rev-parse", SCRATCH_REF))
        run_git(root, "update-ref", "-d", SCRATCH_REF)
        return commit_id

    def _commit_command(self) -> bytes:
        """Return the git fast-import command that starts a commit, with committer, message and parent."""
        root = self.destination.root
        committer_line = run_git(root, "var", "GIT_COMMITTER_IDENT")  # The output ends with a line break.
        source_name = git(root, "rev-parse", "--short", "HEAD") or "the site"
        message = f"Publish {source_name}"
        lines = [
            f"commit {SCRATCH_REF}\n".encode(),
            b"committer " + committer_line,
            _data_command(message.encode()),
        ]
        if self.tip:
            lines.append(f"from {self.tip}\n".encode())
        return b"".join(lines)


def _require_git_setup(root: Path, remote: str) -> None:
    """Raise an error unless git knows the remote, and the name and email for a commit."""
    if not remote_url(root, remote):
        raise SiteGenError(
            f"there is no git remote '{remote}' to deploy to; add it: git remote add {remote} URL"
        )
    if not git(root, "var", "GIT_COMMITTER_IDENT"):
        raise SiteGenError("git does not know who you are; set user.name and user.email with 'git config'")


def _holds_sources(destination: Destination, exists_on_remote: bool) -> bool:
    """Return whether the branch to deploy to has the dictionary's sources, as its mkdocs.yml shows."""
    if exists_on_remote:
        ref = destination.ref
    elif destination.branch == "gh-pages":
        # "gh-pages" is the usual branch for a built site, so a local branch of that name is not inspected.
        return False
    else:
        # A local branch such as `main` may hold sources that were not pushed yet.
        ref = f"refs/heads/{destination.branch}"
    config_file = f"{ref}:./{layout.CONFIG}"  # With "./", the path starts at the dictionary's folder.
    object_type = git(destination.root, "cat-file", "-t", config_file)  # This is None for a missing file.
    return bool(object_type)


def _replace_all_files_command(root: Path, commit: str) -> bytes:
    """Return the command of git fast-import that replaces all files by those of a commit."""
    root_tree = git(root, "rev-parse", f"{commit}:")
    # "M" modifies a path. The mode 040000 stands for a folder, and the empty path for the root.
    return f'M 040000 {root_tree} ""\n'.encode()


def _delete_file_command(path: str) -> bytes:
    """Return the command of git fast-import that deletes a file."""
    return b"D %s\n" % _quote_path(path)


def _write_file_command(path: str, content: bytes) -> bytes:
    """Return the command of git fast-import that writes an ordinary file, which has the mode 644."""
    return b"M 644 inline %s\n" % _quote_path(path) + _data_command(content)


def _data_command(content: bytes) -> bytes:
    """Return content as a `data` command of git fast-import."""
    return b"data %d\n%s\n" % (len(content), content)


def _quote_path(path: str) -> bytes:
    """Return a path in the C-style quotes of git fast-import."""
    path_bytes = os.fsencode(path)
    path_bytes = path_bytes.replace(b"\\", b"\\\\")
    path_bytes = path_bytes.replace(b'"', b'\\"')
    path_bytes = path_bytes.replace(b"\n", b"\\n")
    return b'"' + path_bytes + b'"'

"""The remote branch that holds the published site, perhaps beside other people's files."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from site_gen import addresses, layout
from site_gen.git import GitError, git, git_paths, remote_url, run_git
from site_gen.problems import SiteGenError
from site_gen.publish.destination import Destination

LIST = ".site-gen-files.json"  # Each deploy lists its files here, so that the next knows which are ours.
OF_THE_BRANCH = {"CNAME", ".nojekyll"}  # GitHub reads these in the root. They stay, even if we wrote them.
SCRATCH_REF = "refs/site-gen/deploy"  # A commit has to be made on some ref, and this one is no branch.
# `mkdocs gh-deploy` and our first release wrote the whole branch, with no list and with this subject.
WHOLE_BRANCH = r"^(Deploy ([0-9a-f]{4,}|the site)|Deployed .* with MkDocs version: .*)$"


@dataclass(frozen=True)
class Commit:
    id: str | None  # There is none if nothing would change.
    removed: list[str]


@dataclass(frozen=True)
class Branch:
    destination: Destination
    tip: str | None  # There is none before the first deploy.

    @classmethod
    def fetched(cls, destination: Destination) -> "Branch":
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
        # A local gh-pages may be anything, but one of the sources' usual names must not get a site.
        refs = [destination.ref] if exists else [f"refs/heads/{name}"] * (name != "gh-pages")
        holds_sources = any(git(root, "cat-file", "-t", f"{ref}:./{layout.CONFIG}") for ref in refs)
        if holds_sources or name == git(root, "branch", "--show-current"):
            raise SiteGenError(
                f"the branch {name} holds the sources; set another 'remote_branch' in mkdocs.yml"
            )
        return cls(destination, git(root, "rev-parse", destination.ref) if exists else None)

    def commit(self, files: Mapping[str, Path], message: str) -> Commit:
        """Makes the commit without touching the index, the working tree or any local branch."""
        root, folder = self.destination.root, self.destination.folder()
        present = self._files(self.tip) if self.tip else set()
        ours = {folder + address for address in self._published(folder)} & present
        contents = {folder + address: file.read_bytes() for address, file in files.items()}
        contents[folder + LIST] = json.dumps(sorted(files), indent=0).encode()
        if not {".nojekyll", "_config.yml"} & present:  # Jekyll would turn our Markdown files into pages.
            contents[".nojekyll"] = b""
        if f"{folder}CNAME" in contents:
            contents["CNAME"] = contents.pop(f"{folder}CNAME")
        removed = sorted(ours - contents.keys() - OF_THE_BRANCH)
        commit = self._import(contents, removed, message)

        compared = ["-r", "--name-only", "--no-renames", str(self.tip), commit]
        touched = git_paths(root, "diff-tree", "--diff-filter=MDT", *compared) if self.tip else []
        theirs = [path for path in touched if path not in ours and not self._is_same_domain(path, contents)]
        if theirs := [path for path in theirs if path != folder + LIST]:
            listed = "".join(f"\n    {path}" for path in theirs)
            raise SiteGenError(
                f"the site would replace files on the branch that site-gen did not publish:{listed}\n"
                "remove them from that branch, or give 'site_url' a subfolder"
            )
        is_new = not self.tip or git_paths(root, "diff-tree", *compared)
        return Commit(commit if is_new else None, [path.removeprefix(folder) for path in removed])

    def push(self, commit: Commit) -> str:
        """Returns a line for the user. git refuses the push if someone else has pushed since the fetch."""
        root, remote, name = self.destination.root, self.destination.remote, self.destination.branch
        if not commit.id:
            return f"The branch {name} of {remote} has this site already."
        try:
            run_git(root, "push", remote, f"{commit.id}:refs/heads/{name}")
        except GitError as error:
            raise SiteGenError(f"the site is built, but not deployed: {error}") from None
        return f"Deployed to the branch {name} of {remote}."

    def _files(self, commit: str) -> set[str]:
        return set(git_paths(self.destination.root, "ls-tree", "-r", "--full-tree", "--name-only", commit))

    def _published(self, folder: str) -> set[str]:
        """The addresses that the last deploy into this folder wrote."""
        root = self.destination.root
        with suppress(GitError, ValueError):
            return set(json.loads(run_git(root, "cat-file", "blob", f"{self.tip}:{folder}{LIST}")))
        earlier = self.tip and git(root, "log", "-1", "--format=%H", "-E", f"--grep={WHOLE_BRANCH}", self.tip)
        files = self._files(earlier) - {"CNAME"} if earlier and not folder else set()
        return files if any(path.startswith(f"{addresses.ASSETS}/") for path in files) else set()

    def _is_same_domain(self, path: str, contents: dict[str, bytes]) -> bool:
        named = contents.get(path, b"").decode(errors="replace").strip()
        return path == "CNAME" and named == git(
            self.destination.root, "cat-file", "blob", f"{self.tip}:CNAME"
        )

    def _import(self, contents: dict[str, bytes], removed: list[str], message: str) -> str:
        """git-fast-import(1) describes these commands."""
        root = self.destination.root
        committer = run_git(root, "var", "GIT_COMMITTER_IDENT")
        commands = [f"commit {SCRATCH_REF}\ncommitter ".encode(), committer, _data(message.encode())]
        commands += [f"from {self.tip}\n".encode()] if self.tip else []
        commands += (b"D %s\n" % _quoted(path) for path in removed)
        commands += (
            b"M 644 inline %s\n" % _quoted(path) + _data(content) for path, content in contents.items()
        )
        run_git(root, "fast-import", "--quiet", "--force", given=b"".join(commands))
        commit = str(git(root, "rev-parse", SCRATCH_REF))
        run_git(root, "update-ref", "-d", SCRATCH_REF)
        return commit


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)


def _quoted(path: str) -> bytes:
    return b'"%s"' % os.fsencode(path).replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n")

"""Where on which branch a site is published. Colab links lead there too."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from site_gen.git import git, github_repository, remote_url


@dataclass(frozen=True)
class Destination:
    """The git remote and branch to which a site is deployed, and the URLs that it is configured with."""

    root: Path
    remote: str
    branch: str
    site_url: str | None
    repo_url: str | None
    domain_in_docs: str | None  # The domain in docs/CNAME.

    @property
    def ref(self) -> str:
        """Return the name of the remote-tracking ref, which has the branch as it was last fetched."""
        return f"refs/remotes/{self.remote}/{self.branch}"

    def repository(self) -> str | None:
        """Return the GitHub repository as `owner/name`, or None if there is none."""
        url = self.repo_url or remote_url(self.root, self.remote)
        return github_repository(url)

    def folder(self) -> str:
        """Return the site's folder on the branch, which ends in a slash, or "" for the branch's root.

        For example, `https://me.github.io/course/terms/` is the folder `terms/` in the repository
        `me/course`.
        """
        url = urlsplit(self.site_url or "")
        names_in_url = [unquote(name) for name in url.path.split("/") if name]
        if not names_in_url:
            return ""
        names_on_branch = self._folder_names_on_branch(url.hostname, names_in_url)
        return "".join(f"{name}/" for name in names_on_branch)

    def _folder_names_on_branch(self, host: str | None, names_in_url: list[str]) -> list[str]:
        """Return those names in the path of the site's URL that are folders on the branch."""
        if host and host.endswith(".github.io"):
            repository = self.repository() or ""
            # GitHub Pages serves a repository such as me/me.github.io at the root of that host.
            if repository.lower().endswith(f"/{host}"):
                return names_in_url
            # Any other repository is served below its own name, as in me.github.io/course/.
            _repository_name, *folder_names = names_in_url
            return folder_names
        if host == self._custom_domain():
            return names_in_url
        return []  # The branch is not served at this host, so the URL says nothing of its folders.

    def colab_url(self) -> str | None:
        """Return the URL prefix under which Colab opens the site's notebooks, or None outside GitHub."""
        repository = self.repository()
        if not repository:
            return None
        folder = quote(self.folder())
        return f"https://colab.research.google.com/github/{repository}/blob/{self.branch}/{folder}"

    def sources_url(self) -> str | None:
        """Return the URL of the dictionary's folder on the default branch of `repo_url`."""
        if not self.repo_url:
            return None
        repository_url = self.repo_url.rstrip("/").removesuffix(".git")
        folder_in_repository = git(self.root, "rev-parse", "--show-prefix") or ""
        # GitHub and GitLab both take HEAD for the default branch.
        return f"{repository_url}/blob/HEAD/{quote(folder_in_repository)}"

    def _custom_domain(self) -> str:
        """Return the custom domain from the branch's CNAME file, or else from docs/CNAME, or else ""."""
        domain_on_branch = git(self.root, "cat-file", "blob", f"{self.ref}:CNAME")
        domain = domain_on_branch or self.domain_in_docs or ""
        return domain.lower()

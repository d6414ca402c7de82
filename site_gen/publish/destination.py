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
    own_domain: str | None  # The domain in docs/CNAME.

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
        folder_names = [unquote(name) for name in url.path.split("/") if name]
        if not folder_names:
            return ""

        host = url.hostname or ""
        if host.endswith(".github.io"):
            # GitHub Pages serves a repository below its name, unless it is named after the host.
            repository = self.repository() or ""
            is_named_after_host = repository.lower().endswith(f"/{host}")
            if not is_named_after_host:
                folder_names = folder_names[1:]
        elif self._custom_domain() != url.hostname:
            return ""  # The branch is not served at this host, so the URL says nothing of its folders.
        return "".join(f"{name}/" for name in folder_names)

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
        domain = domain_on_branch or self.own_domain or ""
        return domain.lower()

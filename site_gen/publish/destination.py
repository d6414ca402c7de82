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
        return github_repository(self.repo_url or remote_url(self.root, self.remote))

    def folder(self) -> str:
        """Return the site's folder on the branch, which ends in a slash, or "" for the branch's root."""
        url = urlsplit(self.site_url or "")
        path_parts = [unquote(part) for part in url.path.split("/") if part]
        if not path_parts:
            return ""
        if (url.hostname or "").endswith(".github.io"):
            # A repository is served below its name, unless it is named after the host.
            is_named_after_host = (self.repository() or "").lower().endswith(f"/{url.hostname}")
            if not is_named_after_host:
                del path_parts[0]
        elif self._domain() != url.hostname:
            return ""  # The branch is not served at this host, so the URL says nothing of its folders.
        return "".join(f"{part}/" for part in path_parts)

    def colab_url(self) -> str | None:
        """Return the URL prefix under which Colab opens the site's notebooks, or None outside GitHub."""
        repository = self.repository()
        if not repository:
            return None
        return (
            f"https://colab.research.google.com/github/{repository}/blob/{self.branch}/{quote(self.folder())}"
        )

    def sources_url(self) -> str | None:
        """Return the URL of the dictionary's folder on the default branch of `repo_url`."""
        if not self.repo_url:
            return None
        # GitHub and GitLab both take HEAD for the default branch.
        folder = git(self.root, "rev-parse", "--show-prefix") or ""
        return f"{self.repo_url.rstrip('/').removesuffix('.git')}/blob/HEAD/{quote(folder)}"

    def _domain(self) -> str:
        """Return the custom domain from the branch's CNAME file, or else from docs/CNAME, or else ""."""
        on_branch = git(self.root, "cat-file", "blob", f"{self.ref}:CNAME")
        domain = on_branch or self.own_domain or ""
        return domain.lower()

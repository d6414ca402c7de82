"""`site-gen deploy`: a successful build goes onto the branch that GitHub Pages and Colab read."""

import shutil
import subprocess
from contextlib import chdir
from tempfile import TemporaryDirectory

import ghp_import

from site_gen.git import git, remote_url
from site_gen.problems import SiteGenError
from site_gen.publish.build import build
from site_gen.publish.config import load
from site_gen.publish.order import Order


def deploy(order: Order) -> list[str]:
    config, _ = load(order.root)
    remote, branch = config.remote_name, config.remote_branch
    if not remote_url(order.root, remote):
        raise SiteGenError(
            f"there is no git remote '{remote}' to deploy to; add it: git remote add {remote} URL"
        )
    if not git(order.root, "var", "GIT_COMMITTER_IDENT"):
        raise SiteGenError("git does not know who you are; set user.name and user.email with 'git config'")
    stamp = build(order)
    # Someone else, or CI, may have deployed since. The branch may also not exist yet.
    git(order.root, "fetch", remote, f"+refs/heads/{branch}:refs/remotes/{remote}/{branch}")
    message = f"Deploy {git(order.root, 'rev-parse', '--short', 'HEAD') or 'the site'}"
    with order.lock(), chdir(order.root), TemporaryDirectory() as built:
        # Without the hidden files that someone may keep in the site's folder.
        for path in (stamp.site_dir / name for name in stamp.built_names):
            (shutil.copytree if path.is_dir() else shutil.copy)(path, f"{built}/{path.name}")
        try:
            ghp_import.ghp_import(built, mesg=message, remote=remote, branch=branch, push=True, nojekyll=True)
        except (ghp_import.GhpError, subprocess.CalledProcessError) as error:
            raise SiteGenError(
                f"the site is built, but not deployed: {getattr(error, 'message', error)}"
            ) from None
    lines = [*stamp.summary, f"Deployed to the branch {branch} of {remote}."]
    if not config.site_url:
        lines.append("Set 'site_url' in mkdocs.yml, so that demo pages can offer 'uv run URL'.")
    return lines

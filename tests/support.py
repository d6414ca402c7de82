"""A dictionary in a scratch folder, and other things that several tests need."""

import io
import json
import logging
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from textwrap import dedent
from urllib.parse import quote
from urllib.request import urlopen

import psutil
import pytest
import yaml
from bs4 import BeautifulSoup

from site_gen.cli.main import run_command
from site_gen.publish.mkdocs.config import settings_in
from site_gen.read.dictionary import read_dictionary
from site_gen.read.model import DemoDefaults
from site_gen.render.site import Site
from site_gen.run import executors
from site_gen.run.runner import Runner
from site_gen.run.variants import with_variants

REPOSITORY = Path(__file__).parent.parent
PROGRAMS = Path(sys.executable).parent
SITE_URL = "https://example.org/ml/"


def text_of(element):
    return " ".join(element.get_text().split())


def sh(*command, cwd=None, env=None):
    """Run a program of this environment, or any other, with both of its streams in `stdout`."""
    if command[0] == "git" and not shutil.which("git"):
        pytest.skip("needs git")
    variables = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"} | (env or {})
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, cwd=cwd, env=variables, text=True, timeout=900, **streams)


def succeed(*command, **options):
    done = sh(*command, **options)
    assert done.returncode == 0, done.stdout
    return done.stdout


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return outcome


def demos_that_wrote(name, *processes):
    """The processes below these whose working folder has this file. A sandboxed demo has no other sign."""
    found = []
    for process in (child for parent in processes for child in psutil.Process(parent.pid).children(True)):
        with suppress(psutil.Error):
            found += [process] * Path(process.cwd(), name).exists()
    return found


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def fetch(url):
    """What is at an address, without what a preview adds to a page; None if nothing is."""
    with suppress(OSError), urlopen(url) as response:
        return response.read().partition(b"<!-- preview -->")[0]
    return None


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@contextmanager
def serving(folder):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


class Book:
    def __init__(self, root, **config):
        self.root, self.site = root, root / "site"
        (root / "docs").mkdir(parents=True, exist_ok=True)
        self.configure(**config)

    def configure(self, options=None, **config):
        usual = {"site_name": "Tests", "site_url": SITE_URL, "use_directory_urls": False, "theme": "material"}
        self.put("mkdocs.yml", yaml.safe_dump(usual | {"plugins": [{"site-gen": options or {}}]} | config))

    def put(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(
            content if isinstance(content, bytes) else dedent(content).removeprefix("\n").encode()
        )
        return file

    def entry(self, key, description="Words.", **fields):
        fields = {"name": f"{key} term", "description": description, **fields}
        self.put(f"entries/{key}.yaml", yaml.safe_dump(fields, allow_unicode=True, sort_keys=False))

    def demo(self, name, source, **options):
        self.put(f"demos/{name}.py", source)
        self.entry(name, demos=[{"script": f"{name}.py", **options}])

    # The first steps, in this process.

    def read(self):
        dictionary, problems = read_dictionary(self.root, DemoDefaults())
        assert not problems, "\n".join(map(str, problems))
        return dictionary

    def problems(self):
        return [str(problem) for problem in sorted(read_dictionary(self.root, DemoDefaults())[1])]

    def runs(self, force=False):
        with executors.local() as executor:
            return Runner(self.root, executor, lambda *_: None).run(
                self.read().demos.values(), lambda _: force
            )

    def result(self, source, **options):
        self.demo("one", source, **options)
        runs = self.runs()
        assert not runs.problems, runs.problems
        return runs.results["one"]

    def render(self):
        """The site in memory, with no theme around its pages."""
        return Site(*self.site_parts())

    def site_parts(self):
        dictionary = self.read()
        demos = dictionary.demos.values()
        with executors.local() as executor:
            runner = Runner(self.root, executor, lambda *_: None)
            runs = with_variants(runner.run(demos), demos, runner, lambda _: False, wait_for_all=True)
        assert not runs.problems, runs.problems
        return dictionary, settings_in(self.root), runs

    # The commands.

    def cli(self, *arguments, status=0, cwd=None):
        """Run a command in this process, which spares it a second of imports, and return all that it says."""
        said = io.StringIO()
        mkdocs_log = logging.StreamHandler(said)
        logging.getLogger("mkdocs").addHandler(mkdocs_log)
        try:
            with chdir(cwd or self.root), redirect_stdout(said), redirect_stderr(said):
                actual = run_command(list(map(str, arguments)))
        finally:
            logging.getLogger("mkdocs").removeHandler(mkdocs_log)
        assert actual == status, said.getvalue()
        return said.getvalue()

    def program(self, *arguments, status=0, **options):
        """Run a command of the installed program, and return all that it says."""
        done = sh("site-gen", *arguments, **{"cwd": self.root} | options)
        assert done.returncode == status, done.stdout
        assert "site_gen/" not in done.stdout, f"a traceback of ours:\n{done.stdout}"
        return done.stdout

    def start(self, *arguments, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen([PROGRAMS / "site-gen", *arguments], cwd=self.root, **streams | options)

    @contextmanager
    def previewed(self):
        with self.start("serve", "--port", "0") as server:
            server.url = re.search(r"http://\S+", server.stdout.readline())[0]
            server.get = lambda path: fetch(server.url + quote(path))
            try:
                yield server
            finally:
                server.terminate()
                server.said = server.stdout.read()

    def git(self, *arguments, date="2026-01-01T12:00:00Z"):
        who = ("-c", "user.name=test", "-c", "user.email=test@example.org")
        return succeed("git", *who, *arguments, cwd=self.root, env={"GIT_COMMITTER_DATE": date})

    def commit(self, date="2026-01-01T12:00:00Z"):
        self.put(".gitignore", "/site/\n/.cache/")
        for command in (["init", "-b", "main"], ["add", "-A"], ["commit", "--allow-empty", "-m", "Edit"]):
            self.git(*command, date=date)

    def page(self, path):
        return BeautifulSoup((self.site / path).read_bytes(), "html.parser")

    def printed(self, name):
        return "".join(pre.get_text() for pre in self.page(f"terms/{name}-demo.html").select(".demo-output"))


def notebook(*cells):
    """The text of an .ipynb file. A string is a code cell, and a dict adds to one or is another kind."""
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    whole = [code | (cell if isinstance(cell, dict) else {"source": cell}) for cell in cells]
    metadata = {"kernelspec": {"name": "python3", "language": "python"}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": whole})

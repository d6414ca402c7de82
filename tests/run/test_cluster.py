"""Demos on a real Dask cluster, on the loopback address."""

import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import PROGRAMS, contents, demos_that_wrote, wait_until

from site_gen.run import executors


@pytest.fixture
def cluster(tmp_path):
    processes = []

    def start(*arguments):
        local = ("--host", "127.0.0.1", "--no-dashboard")
        processes.append(subprocess.Popen([PROGRAMS / "dask", *arguments, *local], cwd=tmp_path))
        return processes[-1]

    file = tmp_path / "scheduler.json"
    start("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file)
    address = json.loads(wait_until(lambda: file.exists() and file.read_text().strip()))["address"]
    yield address, [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)], processes[0]
    for process in processes:
        process.kill()
        process.wait()


def gated(book, tmp_path):
    """A demo that says that it has started, and waits until the gate opens."""
    source = f"""
        import os, time
        open("started", "w").close()
        while not os.path.exists({str(tmp_path / "gate")!r}):
            time.sleep(0.05)
        print("through")
    """
    book.demo("gated", source)


@pytest.mark.slow
def test_a_lost_worker_costs_a_retry_and_the_site_equals_a_local_one(book, cluster, tmp_path):
    address, workers, _ = cluster
    gated(book, tmp_path)
    book.put("demos/n.txt", "41")
    book.demo(
        "plot", "import matplotlib.pyplot as plt\nplt.plot([int(open('n.txt').read())])", inputs="n.txt"
    )
    build = book.start("build", "--scheduler", address)
    [demo] = wait_until(lambda: demos_that_wrote("started", *workers))
    [victim] = [worker for worker in workers if worker.pid in [parent.pid for parent in demo.parents()]]
    victim.kill()
    wait_until(lambda: demos_that_wrote("started", *set(workers) - {victim}))
    (tmp_path / "gate").touch()
    assert "2 ran" in build.communicate(timeout=300)[0] and build.returncode == 0

    assert "0 ran" in book.cli("build", "--scheduler", address)
    remote = contents(book.site)
    book.cli("run", "--force")
    book.cli("build")
    assert contents(book.site) == remote


@pytest.mark.slow
def test_a_lost_scheduler_ends_the_build(book, cluster, tmp_path):
    address, workers, scheduler = cluster
    gated(book, tmp_path)
    build = book.start("build", "--scheduler", address)
    wait_until(lambda: demos_that_wrote("started", *workers))
    scheduler.kill()
    assert "the cluster could not run this demo" in build.communicate(timeout=300)[0]
    assert build.returncode == 1


@pytest.mark.slow
def test_an_unreachable_scheduler_is_a_clear_error(book, monkeypatch):
    monkeypatch.setattr(executors, "CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        said = book.cli("build", "--scheduler", f"127.0.0.1:{closed.getsockname()[1]}", status=1)
    assert said.startswith("no Dask scheduler answers") and "Traceback" not in said


@pytest.mark.slow
def test_the_loss_of_the_last_worker_ends_the_build(book, cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(executors, "RESTART_SECONDS", 1)
    address, workers, _ = cluster
    gated(book, tmp_path)

    def kill_workers_during_the_demo():
        wait_until(lambda: demos_that_wrote("started", *workers))
        for worker in workers:
            worker.kill()

    with ThreadPoolExecutor() as background:
        background.submit(kill_workers_during_the_demo)
        said = book.cli("build", "--scheduler", address, status=1)
    assert "it has no worker left" in said and "Traceback" not in said

"""Where jobs run: on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from site_gen.parallel import cores
from site_gen.problems import SiteGenError
from site_gen.run.launchers import LAUNCHERS

CONNECT_SECONDS = 10


@contextmanager
def local(jobs: int | None = None) -> Iterator[Executor]:
    """Threads suffice, since each only waits for its demo's process."""
    with ThreadPoolExecutor(jobs or cores()) as pool:
        try:
            yield pool
        except (KeyboardInterrupt, GeneratorExit):
            LAUNCHERS.stop()
            raise
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    """Dask itself sends the job of a lost worker to another."""
    try:
        from distributed import Client
    except ModuleNotFoundError:
        raise SiteGenError(
            "--scheduler needs Dask; it is the extra [dask] of site-gen: pip install distributed"
        ) from None
    connect: Any = Client
    try:
        client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SiteGenError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise SiteGenError(
                f"the scheduler at {address} has no worker; start one with 'dask worker'"
            ) from None
        yield _Cluster(client)


class _Cluster(Executor):
    """Dask's own executor leaves its futures waiting for ever if the scheduler is lost."""

    def __init__(self, client: Any) -> None:
        self.client = client

    def submit(self, call: Callable[..., Any], /, *arguments: Any, **_: Any) -> Future[Any]:
        future: Future[Any] = Future()

        def relay(remote: Any) -> None:
            try:
                future.set_result(remote.result())
            except SiteGenError as error:
                future.set_exception(error)
            except BaseException as error:
                future.set_exception(BrokenExecutor(f"the cluster could not run this demo: {error}"))

        self.client.submit(call, *arguments, pure=False).add_done_callback(relay)
        return future

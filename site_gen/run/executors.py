"""Where jobs run: on this machine's cores, or on a Dask cluster."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, InvalidStateError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from site_gen.parallel import cores
from site_gen.problems import SiteGenError
from site_gen.run.process.fork_servers import FORK_SERVERS

CONNECT_SECONDS = 10
RESTART_SECONDS = 20  # A cluster that has lost all its workers gets this long to start another.


@contextmanager
def local(jobs: int | None = None) -> Iterator[Executor]:
    """Yield an executor that runs `jobs` demos at a time on this machine, by default one for each core.

    Threads suffice, since each only waits for its demo's process.
    """
    thread_count = jobs or cores()
    with ThreadPoolExecutor(thread_count) as pool:
        try:
            yield pool
        except (KeyboardInterrupt, GeneratorExit):
            # The command was abandoned: by Ctrl-C, or by closing the generator that yields its lines.
            FORK_SERVERS.stop()
            raise
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def cluster(scheduler: str) -> Iterator[Executor]:
    """Yield an executor for the Dask scheduler at this URL. Raise an error if it has no worker."""
    with _connect_to_dask(scheduler) as client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise SiteGenError(
                f"the scheduler at {scheduler} has no worker; start one with 'dask worker'"
            ) from None
        with _ClusterExecutor(client) as executor:
            yield executor


def _connect_to_dask(scheduler: str) -> Any:
    """Return a Dask client for the scheduler at this URL. Raise an error if either is missing."""
    try:
        from distributed import Client
    except ModuleNotFoundError:
        raise SiteGenError(
            "--scheduler needs Dask; it is the extra [dask] of site-gen: pip install distributed"
        ) from None
    client_class: Any = Client  # mypy would refuse a direct call, since the constructor has no type hints.
    try:
        return client_class(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SiteGenError(f"no Dask scheduler answers at {scheduler}: {error}") from None


class _ClusterExecutor(Executor):
    """An executor that submits to Dask, and fails its futures when the cluster is lost.

    Dask's own executor leaves its futures waiting for ever if the scheduler or the last worker is lost.
    """

    def __init__(self, client: Any) -> None:
        self.client = client
        self._pending_futures: set[Future[Any]] = set()
        self._is_shut_down = threading.Event()
        threading.Thread(target=self._watch_workers, daemon=True).start()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """End the thread that watches the workers."""
        self._is_shut_down.set()

    def _watch_workers(self) -> None:
        """Fail all pending futures once the cluster has had no worker for `RESTART_SECONDS`."""
        seconds_without_worker = 0
        while not self._is_shut_down.wait(timeout=1):
            with suppress(Exception):  # If the scheduler is lost, Dask itself fails each future.
                threads_by_worker = self.client.nthreads()
                if threads_by_worker:
                    seconds_without_worker = 0
                else:
                    seconds_without_worker += 1
            if seconds_without_worker > RESTART_SECONDS:
                reason = "it has no worker left; start one with 'dask worker', and build again"
                for future in self._pending_futures.copy():
                    _fail_future(future, _cluster_error(reason))

    def submit(self, call: Callable[..., Any], /, *arguments: Any, **_: Any) -> Future[Any]:
        """Send a call to the cluster, and return a standard future that will get its outcome."""
        future: Future[Any] = Future()
        self._pending_futures.add(future)
        future.add_done_callback(self._pending_futures.discard)

        def copy_outcome(dask_future: Any) -> None:
            """Give `future` the result or the error of Dask's finished future."""
            try:
                future.set_result(dask_future.result())
            except SiteGenError as error:  # Our own errors have a message for the author already.
                _fail_future(future, error)
            except BaseException as error:  # Any error that escaped would leave `future` pending forever.
                _fail_future(future, _cluster_error(str(error)))

        # Dask would reuse the result of an equal call if it took the function for pure.
        dask_future = self.client.submit(call, *arguments, pure=False)
        dask_future.add_done_callback(copy_outcome)
        return future


def _fail_future(future: Future[Any], error: Exception) -> None:
    """Set an exception on a future, unless it is done."""
    with suppress(InvalidStateError):  # Both Dask and `_watch_workers` can end a future.
        future.set_exception(error)


def _cluster_error(reason: str) -> BrokenExecutor:
    """Return the error for a demo that the cluster could not run."""
    return BrokenExecutor(f"the cluster could not run this demo: {reason}")

"""Runs a function over many items in forks of this process."""

import gc
import os
import signal
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from site_gen.problems import SiteGenError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
ITEMS_PER_FORK = 100  # With fewer items, starting a process costs more than it saves.
CHUNK_SIZE = 20

_function: Callable[[Any], Any]  # Each fork inherits the function, so it does not have to be pickled.


def cores() -> int:
    """Return the number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_on_cores(function: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
    """Return the function's outcome for each item, using all cores if there are enough items for that."""
    worthwhile_forks = len(items) // ITEMS_PER_FORK
    forks = min(cores(), worthwhile_forks)
    if forks > 1:
        return map_in_forks(function, items, forks, CHUNK_SIZE)
    return [function(item) for item in items]


def map_in_forks(
    function: Callable[[Item], Outcome], items: Sequence[Item], forks: int, chunk_size: int = 1
) -> list[Outcome]:
    """Return the function's outcome for each item. What it changes in memory is lost with its fork."""
    # These modules are slow to import, and a build with nothing to do never gets here.
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(forks, get_context("fork"), initializer=_set_up_fork, initargs=(function,))
    with pool:
        try:
            return list(pool.map(_call_function, items, chunksize=chunk_size))
        except BrokenProcessPool:
            message = "one of site-gen's own processes has died, perhaps for lack of memory; try again"
            raise SiteGenError(message) from None


def _set_up_fork(function: Callable[[Any], Any]) -> None:
    """Set up a new fork: store the function to call, and make the fork end with its parent."""
    global _function
    _function = function
    gc.freeze()  # Otherwise the collector would visit, and so copy, all of the parent's memory.
    # A fork leaves Ctrl-C and a closed terminal to its parent, which gets these signals too and ends it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    # SIGTERM should simply end a fork, where the parent's handler would raise `KeyboardInterrupt`.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """End this fork when its parent is killed. The fork would otherwise hold the build's lock for ever."""
    from multiprocessing import parent_process

    parent = parent_process()
    if parent:
        parent.join()
        os._exit(1)


def _call_function(item: Any) -> Any:
    """Apply the function that this worker process inherited to an item."""
    return _function(item)

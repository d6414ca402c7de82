"""The warm processes from which demos are forked, as the builder sees them."""

import atexit
import os
import signal
import site
import socket
import subprocess
import threading
from collections.abc import Iterable
from pathlib import Path

from site_gen.run.interpreter import Interpreter
from site_gen.store import user_cache

NUMPY = ("numpy", "numpy.random")
PYPLOT = (*NUMPY, "matplotlib.pyplot")

WORKER = Path(__file__).parent / "worker"
MATPLOTLIB_FOLDER = user_cache() / "matplotlib"  # keeps its list of fonts, and hides the builder's own style

# A demo sees these of the builder's variables: where programs, libraries, certificates and proxies are.
INHERITED = (
    "PATH",
    "LD_LIBRARY_PATH",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
)
INHERITED_PROXIES = ("http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def without_passwords(names: Iterable[str]) -> dict[str, str]:
    """Those of the builder's variables that are set, unless they hold an address with an @."""
    return {name: os.environ[name] for name in names if "@" not in os.environ.get(name, "@")}


def demo_variables() -> dict[str, str]:
    variables = {name: os.environ[name] for name in INHERITED if name in os.environ}
    variables |= without_passwords(INHERITED_PROXIES)
    return variables | {
        **dict.fromkeys(THREAD_COUNTS, "1"),  # each core has a demo of its own
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "PYTHONUTF8": "1",
        "PYTHONUNBUFFERED": "1",
        "PYTHONHASHSEED": "0",  # so that a rebuild equals a clean build; `verify` takes other seeds
        "MPLBACKEND": "Agg",
        "MPLCONFIGDIR": str(MATPLOTLIB_FOLDER),
        "SOURCE_DATE_EPOCH": "0",  # the date in SVG and PDF files
    }


class Launcher:
    def __init__(self, interpreter: Interpreter, preload: tuple[str, ...]) -> None:
        variables = demo_variables() | {"PYTHONUSERBASE": site.getuserbase()}
        variables["PATH"] = os.pathsep.join([os.path.dirname(interpreter.executable), *os.get_exec_path()])
        self.control, theirs = socket.socketpair()
        self.was_used = False
        with theirs:
            self.process = subprocess.Popen(
                [interpreter.executable, "-u", WORKER / "__main__.py", str(theirs.fileno()), *preload],
                cwd=WORKER,  # Matplotlib would read a matplotlibrc in the builder's folder
                env=variables,
                stdin=subprocess.PIPE,  # the lifeline: when it closes, every demo is ended
                stdout=subprocess.PIPE,  # as a demo's will be: Python notes at its start whether it can seek
                stderr=subprocess.STDOUT,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C must not kill the keepers before they have cleaned up
            )

    def stop(self) -> None:
        if not self.was_used:
            # Do not wait for its imports. A kill could leave Matplotlib's list of fonts locked.
            self.process.send_signal(signal.SIGINT)
        self.control.close()
        self.process.communicate()


class Launchers:
    """One for each interpreter and set of preloaded modules, started when first needed."""

    def __init__(self) -> None:
        self._running: dict[tuple[Interpreter, tuple[str, ...]], Launcher] = {}
        self._lock = threading.RLock()
        self._is_stopped = False

    def warm(self, interpreter: Interpreter, preload: tuple[str, ...]) -> Launcher:
        with self._lock:
            if self._is_stopped:
                raise InterruptedError("the build was stopped")
            launcher = self._running.get((interpreter, preload))
            if launcher is None or launcher.process.poll() is not None:
                launcher = self._running[interpreter, preload] = Launcher(interpreter, preload)
            return launcher

    def fork(self, interpreter: Interpreter, preload: tuple[str, ...], channel: int, output: int) -> None:
        with self._lock:
            launcher = self.warm(interpreter, preload)
            launcher.was_used = True
            socket.send_fds(launcher.control, [b"!"], [channel, output])

    def stop(self) -> None:
        """End every demo, and start no more."""
        with self._lock:
            self._is_stopped = True
            while self._running:
                self._running.popitem()[1].stop()


LAUNCHERS = Launchers()
atexit.register(LAUNCHERS.stop)

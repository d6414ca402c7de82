"""The warm processes from which demos are forked, as the builder sees them."""

import atexit
import os
import signal
import site
import socket
import subprocess
import threading
from dataclasses import dataclass, field
from pathlib import Path

from site_gen.run.interpreter import Interpreter
from site_gen.run.job import Variation
from site_gen.run.keepers import Keeper
from site_gen.run.worker.listings import LISTING_ORDER
from site_gen.run.worker.protocol import PORTABLE_VARIABLE
from site_gen.store import locked, user_cache

NUMPY = ("numpy", "numpy.random")
PYPLOT = (*NUMPY, "matplotlib.pyplot")

WORKER = Path(__file__).parent / "worker"
# Matplotlib takes seconds to list the fonts. It does so here, where no demo can write, and each gets a copy.
FONT_LISTS = user_cache().resolve() / "font-lists"

CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
# A demo sees these of the builder's variables: where programs, libraries, certificates and proxies are.
INHERITED = ("PATH", "LD_LIBRARY_PATH", *CERTIFICATES, PORTABLE_VARIABLE)
INHERITED_PROXIES = ("http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


@dataclass(frozen=True)
class Recipe:
    """How a launcher is started. Demos with equal recipes share one."""

    interpreter: Interpreter
    preload: tuple[str, ...] = ()
    variation: Variation = field(default_factory=Variation)


def demo_variables(variation: Variation) -> dict[str, str]:
    variables = {name: os.environ[name] for name in INHERITED if name in os.environ}
    # A proxy's address with an @ holds a password.
    variables |= {
        name: os.environ[name] for name in INHERITED_PROXIES if "@" not in os.environ.get(name, "@")
    }
    if "http_proxy" in map(str.lower, variables):  # `verify` serves a demo's inputs on the loopback address.
        variables["no_proxy"] = ",".join(
            filter(None, [os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), "127.0.0.1"])
        )
    return variables | {
        **dict.fromkeys(THREAD_COUNTS, "1"),  # Each core has a demo of its own.
        "LANG": "C.UTF-8",
        "TZ": variation.time_zone,
        **({LISTING_ORDER: variation.listing_order} if variation.listing_order else {}),
        "PYTHONUTF8": "1",
        "PYTHONUNBUFFERED": "1",
        "PYTHONHASHSEED": str(variation.hash_seed),
        "MPLBACKEND": "Agg",
        "MPLCONFIGDIR": str(FONT_LISTS),
        "SOURCE_DATE_EPOCH": "0",  # SVG and PDF files would otherwise carry the time of the run.
    }


def list_fonts(interpreter: Interpreter, matplotlib_version: str | None) -> None:
    done = FONT_LISTS / f"listed-by-{matplotlib_version}"
    if matplotlib_version and not done.exists():
        with locked(FONT_LISTS / "lock"):
            command = [interpreter.executable, "-c", "import matplotlib.font_manager"]
            subprocess.run(command, cwd=WORKER, env=demo_variables(Variation()), capture_output=True)
            done.touch()


class Launcher:
    def __init__(self, recipe: Recipe) -> None:
        interpreter, preload = recipe.interpreter, recipe.preload
        variables = demo_variables(recipe.variation) | {"PYTHONUSERBASE": site.getuserbase()}
        variables["PATH"] = os.pathsep.join([os.path.dirname(interpreter.executable), *os.get_exec_path()])
        self.control, theirs = socket.socketpair()
        self.was_used = False
        with theirs:
            self.process = subprocess.Popen(
                [interpreter.executable, "-u", WORKER / "__main__.py", str(theirs.fileno()), *preload],
                cwd=WORKER,  # Matplotlib would read a matplotlibrc in the builder's folder.
                env=variables,
                stdin=subprocess.PIPE,  # When this closes, the keepers end every demo.
                stdout=subprocess.PIPE,  # Python notes at its start what kind of file its output is.
                stderr=subprocess.STDOUT,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C must not kill the keepers before they have cleaned up.
            )

    def stop(self) -> None:
        if not self.was_used:
            # Do not wait for its imports. A kill could leave Matplotlib's list of fonts locked.
            self.process.send_signal(signal.SIGINT)
        self.control.close()
        self.process.communicate()


class Launchers:
    """There is one for each recipe, which is started when it is first needed."""

    def __init__(self) -> None:
        self._running: dict[Recipe, Launcher] = {}
        self._lock = threading.RLock()
        self.is_stopped = False

    def warm(self, recipe: Recipe) -> Launcher:
        with self._lock:
            if self.is_stopped:
                raise InterruptedError("the build was stopped")
            launcher = self._running.get(recipe)
            if launcher is None or launcher.process.poll() is not None:
                launcher = self._running[recipe] = Launcher(recipe)
            return launcher

    def keeper(self, recipe: Recipe, output_fd: int) -> Keeper:
        """Fork a keeper for one run, whose output will go into this file descriptor."""
        with self._lock:
            launcher = self.warm(recipe)
            launcher.was_used = True
            return Keeper(launcher.control, output_fd)

    def stop(self) -> None:
        """End every demo, and start no more."""
        with self._lock:
            self.is_stopped = True
            while self._running:
                self._running.popitem()[1].stop()


LAUNCHERS = Launchers()
atexit.register(LAUNCHERS.stop)

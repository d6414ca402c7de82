"""Starts and stops fork servers: processes that import slow modules once, and from which demos are forked."""

import atexit
import os
import signal
import site
import socket
import subprocess
import threading
from dataclasses import dataclass, field
from pathlib import Path

from site_gen.locks import file_lock
from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.process.scratch import FONT_LISTS
from site_gen.run.process.supervisor import Supervisor
from site_gen.run.variation import Variation
from site_gen.run.worker.listings import LISTING_ORDER
from site_gen.run.worker.protocol import PORTABLE_VARIABLE

NUMPY = ("numpy", "numpy.random")
PYPLOT = (*NUMPY, "matplotlib.pyplot")
IPYTHON = (
    "IPython.core.interactiveshell",
    "IPython.core.magics",
    "IPython.core.completer",
    "IPython.core.completerlib",
    "IPython.core.application",
    "IPython.core.logger",
    "IPython.core.oinspect",
)
JUPYTER = (
    "_site_gen_worker.jupyter",
    "ipykernel.debugger",
    "IPython.core.history",
    "pdb",
    *IPYTHON,
)

WORKER = Path(__file__).parent.parent / "worker"

CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
# A demo sees these of the builder's variables: where programs, libraries, certificates and proxies are.
INHERITED_VARIABLES = ("PATH", "LD_LIBRARY_PATH", *CERTIFICATE_VARIABLES, PORTABLE_VARIABLE)
PROXY_VARIABLES = ("http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
THREAD_COUNT_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


@dataclass(frozen=True)
class ForkServerConfig:
    """How a fork server is started. Demos with equal configurations share one."""

    interpreter: Interpreter
    preload: tuple[str, ...] = ()
    variation: Variation = field(default_factory=Variation)


def demo_variables(variation: Variation) -> dict[str, str]:
    """Return the environment variables that a demo starts with."""
    variables = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
    variables |= _proxy_variables()
    if variation.listing_order:
        variables[LISTING_ORDER] = variation.listing_order
    for name in THREAD_COUNT_VARIABLES:
        variables[name] = "1"  # Each core has a demo of its own.
    return variables | {
        "LANG": "C.UTF-8",
        "TZ": variation.time_zone,
        "PYTHONUTF8": "1",
        "PYTHONUNBUFFERED": "1",
        "PYTHONHASHSEED": str(variation.hash_seed),
        "MPLBACKEND": "Agg",
        "MPLCONFIGDIR": str(FONT_LISTS),
        "SOURCE_DATE_EPOCH": "0",  # SVG and PDF files would otherwise carry the time of the run.
    }


def _proxy_variables() -> dict[str, str]:
    """Return the builder's variables about proxies, without passwords, and with 127.0.0.1 exempt."""
    variables = {}
    for name in PROXY_VARIABLES:
        value = os.environ.get(name)
        if value is None:
            continue
        has_password = "@" in value  # The URL is then like http://user:password@host.
        if not has_password:
            variables[name] = value

    if "http_proxy" in variables or "HTTP_PROXY" in variables:
        # `verify` serves a demo's inputs on 127.0.0.1, which no proxy can reach.
        exempt_hosts = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
        variables["no_proxy"] = f"{exempt_hosts},127.0.0.1" if exempt_hosts else "127.0.0.1"
    return variables


def write_font_cache(interpreter: Interpreter, matplotlib_version: str | None) -> None:
    """Have Matplotlib, if it is installed, write its font cache into `FONT_LISTS`, once for each version."""
    marker_file = FONT_LISTS / f"listed-by-{matplotlib_version}"
    if not matplotlib_version or marker_file.exists():
        return
    with file_lock(FONT_LISTS / "lock"):
        # This import writes the cache into MPLCONFIGDIR, which `demo_variables` sets.
        command = [interpreter.executable, "-c", "import matplotlib.font_manager"]
        subprocess.run(command, cwd=WORKER, env=demo_variables(Variation()), capture_output=True)
        marker_file.touch()


class ForkServer:
    """A running fork server process, and the socket on which it is asked for supervisors."""

    def __init__(self, config: ForkServerConfig) -> None:
        """Start the server's process, without waiting for its imports."""
        python = config.interpreter.executable
        variables = demo_variables(config.variation)
        # The server does not inherit HOME, so it is told where `pip install --user` puts packages.
        variables["PYTHONUSERBASE"] = site.getuserbase()
        variables["PATH"] = os.pathsep.join([os.path.dirname(python), *os.get_exec_path()])

        self.request_socket, servers_end = socket.socketpair()
        self.has_had_request = False
        with servers_end:
            self.process = subprocess.Popen(
                [python, "-u", WORKER / "__main__.py", str(servers_end.fileno()), *config.preload],
                cwd=WORKER,  # In the builder's folder, Matplotlib might find and obey a matplotlibrc.
                env=variables,
                stdin=subprocess.PIPE,  # When this pipe closes, the supervisors end every demo.
                # A demo prints into a pipe, and inherits the `sys.stdout` that the server sets up at its
                # start. So the server has to start with a pipe too.
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[servers_end.fileno()],
                start_new_session=True,  # Ctrl-C must not kill the supervisors before they have cleaned up.
            )

    def stop(self) -> None:
        """End the server and all its demos, and wait until they are gone."""
        if not self.has_had_request:
            # An unused server may still be importing, and SIGINT cuts that short. SIGKILL would do so too,
            # but could leave Matplotlib's list of fonts locked.
            self.process.send_signal(signal.SIGINT)
        self.request_socket.close()
        # `communicate` closes the server's standard input, which tells the supervisors to end their demos.
        self.process.communicate()

    def is_running(self) -> bool:
        return self.process.poll() is None


class ForkServers:
    """The running fork servers: one for each configuration, started when it is first needed."""

    def __init__(self) -> None:
        self._servers: dict[ForkServerConfig, ForkServer] = {}
        self._lock = threading.RLock()
        self.is_stopped = False

    def ensure_running(self, config: ForkServerConfig) -> ForkServer:
        """Return the fork server for a configuration, and start it if it is not running."""
        with self._lock:
            if self.is_stopped:
                raise InterruptedError("the build was stopped")
            fork_server = self._servers.get(config)
            if fork_server is None or not fork_server.is_running():
                fork_server = ForkServer(config)
                self._servers[config] = fork_server
            return fork_server

    def fork_supervisor(self, config: ForkServerConfig, output_fd: int) -> Supervisor:
        """Fork and return a supervisor for one run, whose output will go into this file descriptor."""
        with self._lock:
            fork_server = self.ensure_running(config)
            fork_server.has_had_request = True
            return Supervisor(fork_server.request_socket, output_fd)

    def stop(self) -> None:
        """End every demo, and start no more."""
        with self._lock:
            self.is_stopped = True
            while self._servers:
                _, fork_server = self._servers.popitem()
                fork_server.stop()


FORK_SERVERS = ForkServers()
atexit.register(FORK_SERVERS.stop)

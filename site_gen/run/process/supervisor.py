"""The builder's connection to a supervisor process, whose own code is in `worker/supervisor.py`."""

import json
import signal
import socket
from contextlib import suppress

from site_gen.run.worker.protocol import Request


class Supervisor:
    """A handle on the process that forks one demo, waits for it, and kills what it leaves behind."""

    def __init__(self, fork_server: socket.socket, output_fd: int) -> None:
        """Ask the fork server at this socket for a supervisor whose demo prints to `output_fd`."""
        self._channel, supervisors_end = socket.socketpair()
        self._replies = self._channel.makefile()
        with supervisors_end:
            # File descriptors can only be sent along with some data, whose value does not matter here.
            socket.send_fds(fork_server, [b"!"], [supervisors_end.fileno(), output_fd])

    def start(self, request: Request) -> int | None:
        """Start the demo, and return the supervisor's process id, or None if Python did not get that far."""
        try:
            self._channel.sendall(json.dumps(request).encode() + b"\n")
            reply = self._replies.readline()
        except ConnectionError:
            return None
        return int(reply) if reply else None

    def wait(self, kill: bool) -> tuple[int, int]:
        """Return the demo's exit status and peak memory in bytes once it has ended. `kill` ends it now."""
        if kill:  # The supervisor kills the demo when we close our side of the channel.
            with suppress(OSError):  # macOS refuses this once the supervisor has gone.
                self._channel.shutdown(socket.SHUT_WR)
        reply = self._replies.readline()
        if not reply:  # The supervisor itself has died, which counts as a kill of the demo.
            return -signal.SIGKILL, 0
        status, peak_memory = json.loads(reply)
        return status, peak_memory

    def close(self) -> None:
        self._replies.close()
        self._channel.close()

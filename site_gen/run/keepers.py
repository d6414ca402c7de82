"""The builder's end of the talk with a keeper, whose own end is `worker/keeper.py`."""

import json
import select
import signal
import socket
from contextlib import suppress

from site_gen.run.worker.protocol import Request


class Keeper:
    def __init__(self, launcher: socket.socket) -> None:
        """Asks the launcher at this socket to fork one."""
        self._channel, keepers_end = socket.socketpair()
        self._replies = self._channel.makefile()
        self._is_between_demos = False
        with keepers_end:
            socket.send_fds(launcher, [b"!"], [keepers_end.fileno()])

    def start(self, request: Request, output_fd: int) -> int | None:
        """Returns the keeper's process id once the demo runs, or None if Python did not get that far."""
        self._is_between_demos = False
        with suppress(ConnectionError):
            socket.send_fds(self._channel, [b"!"], [output_fd])
            self._channel.sendall(json.dumps(request).encode() + b"\n")
            if reply := self._replies.readline():
                return int(reply)
        return None

    def wait(self, kill: bool) -> tuple[int, int]:
        """Returns the demo's exit status and peak memory. A keeper that has to kill its demo ends too."""
        if kill:
            with suppress(OSError):  # macOS refuses this once the keeper has gone.
                self._channel.shutdown(socket.SHUT_WR)
        reply = self._replies.readline()
        self._is_between_demos = bool(reply) and not kill
        status, peak_memory = json.loads(reply) if reply else (-signal.SIGKILL, 0)
        return status, peak_memory

    def is_free(self) -> bool:
        """Between demos a keeper is silent, so there is something to read only if it has been killed."""
        return self._is_between_demos and not select.select([self._channel], [], [], 0)[0]

    def close(self) -> None:
        self._replies.close()
        self._channel.close()

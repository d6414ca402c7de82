"""The builder's end of the talk with a keeper, whose own end is `worker/keeper.py`."""

import json
import signal
import socket
from contextlib import suppress

from site_gen.run.worker.protocol import Request


class Keeper:
    def __init__(self, launcher: socket.socket, output_fd: int) -> None:
        """Asks the launcher at this socket to fork one."""
        self._channel, keepers_end = socket.socketpair()
        self._replies = self._channel.makefile()
        with keepers_end:
            socket.send_fds(launcher, [b"!"], [keepers_end.fileno(), output_fd])

    def start(self, request: Request) -> int | None:
        """Returns the keeper's process id once the demo runs, or None if Python did not get that far."""
        with suppress(ConnectionError):
            self._channel.sendall(json.dumps(request).encode() + b"\n")
            if reply := self._replies.readline():
                return int(reply)
        return None

    def wait(self, kill: bool) -> tuple[int, int]:
        """Returns the demo's exit status and peak memory."""
        if kill:
            with suppress(OSError):  # macOS refuses this once the keeper has gone.
                self._channel.shutdown(socket.SHUT_WR)
        reply = self._replies.readline()
        status, peak_memory = json.loads(reply) if reply else (-signal.SIGKILL, 0)
        return status, peak_memory

    def close(self) -> None:
        self._replies.close()
        self._channel.close()

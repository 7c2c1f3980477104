"""Starting, awaiting and stopping the programs that tests talk to."""

import os
import signal
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

PATIENCE_SECONDS = 60

# A shell's background job ignores SIGINT, and would pass that on to the programs that tests stop with it.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, timeout=PATIENCE_SECONDS):
    """Poll until `condition()` is true, and return its value."""
    give_up_at = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > give_up_at:
            raise TimeoutError(f"Waited {timeout} s for {what}.")
        time.sleep(0.05)
    return value


class Process:
    """A program in a process group of its own, with its output appended to a file."""

    def __init__(self, arguments, log_file, **options):
        self.log_file = log_file
        with log_file.open("a") as log:
            self.popen = subprocess.Popen(
                [str(argument) for argument in arguments],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **options,
            )

    def wait_until(self, condition, what):
        def holds():
            if self.popen.poll() is not None:
                raise RuntimeError(f"{self.popen.args} ended early:\n{self.log_file.read_text()[-4000:]}")
            return condition()

        return wait_until(holds, what)

    def send(self, number):
        self.popen.send_signal(number)

    def children(self):
        """The ids of the processes that this one has started. Linux only."""
        found = []
        for status in Path("/proc").glob("[0-9]*/status"):
            with suppress(OSError):
                if f"\nPPid:\t{self.popen.pid}\n" in status.read_text():
                    found.append(int(status.parent.name))
        return found

    def stop(self, number=signal.SIGTERM):
        """Returns the exit status. Whatever is left of the group is killed."""
        if self.popen.returncode is not None:
            return self.popen.returncode
        self.send(number)
        try:
            return self.popen.wait(PATIENCE_SECONDS)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.popen.pid, signal.SIGKILL)

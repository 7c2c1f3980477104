"""Python runs a copy of this as `sitecustomize` in each process whose clock `travel.py` sets."""

import mmap
import sys
from pathlib import Path


def follow(offset_file):
    sys.modules["pytest"] = None  # time-machine would import it, which is slow.
    import time_machine

    del sys.modules["pytest"]
    with offset_file.open("rb") as file:
        microseconds = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)).cast("q")
    traveller = time_machine.travel(0).start()
    real_time_ns = time_machine.escape_hatch.time.time_ns
    traveller.time_ns = lambda: real_time_ns() + 1000 * microseconds[0]


if __name__ == "sitecustomize":
    follow(Path(__file__).with_name("offset"))

"""Gives one verdict, as a process of its own: a question on standard input, and the answer on the output."""

import json
import os
import sys

import msgspec

from tournaments.audit.verdict import MEGABYTE, verdict_on

MOST_MEMORY = 1024 * MEGABYTE


class Question(msgspec.Struct):
    file: bytes
    receipts: list[bytes]
    keys: list[str]


def main() -> None:
    if sys.platform != "win32":
        os.nice(10)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    question = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Question)
    verdict = verdict_on(question.file, question.receipts, question.keys)
    lines = ["".join(one if one.isprintable() else "?" for one in line) for line in verdict.lines]
    json.dump([verdict.status, lines], sys.stdout)


if __name__ == "__main__":
    main()

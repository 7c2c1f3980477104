"""Plays a tournament through every kind of fault, once for each seed. Needs Linux, PostgreSQL and Redis."""

import argparse
import logging
import re
import shutil
import sys
import tempfile
import traceback
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import pytest

from tests.faults import run
from tests.faults.sabotage import SABOTAGES

FINDINGS_SHOWN = 5


def read_seeds(text):
    seeds = []
    for part in text.split(","):
        match = re.fullmatch(r"\s*(\d+)(?:\s*-\s*(\d+))?\s*", part)
        span = match and range(int(match[1]), int(match[2] or match[1]) + 1)
        if not span:
            raise argparse.ArgumentTypeError(f"give numbers and rising ranges, such as 1-20,33, not {text!r}")
        seeds += span
    return seeds


def play_seed(seed, **options):
    """Returns the outcome, and the folder that keeps the processes' logs if anything is wrong."""
    folder = Path(tempfile.mkdtemp(prefix=f"tongist-faults-{seed}-"))
    logging.basicConfig(filename=folder / "clients.log", format="%(asctime)s %(message)s", force=True)
    try:
        outcome = run.play(seed, folder, **options)
    except (Exception, pytest.skip.Exception):
        outcome = run.Outcome({}, {run.COVERAGE: [traceback.format_exc()]})
    if not outcome.broken:
        shutil.rmtree(folder)
    return outcome, folder


def in_words(figures):
    return "; ".join(f"{name} {value}" for name, value in figures.items())


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.faults", description=__doc__)
    parser.add_argument("--seeds", type=read_seeds, default=[1], help="such as 1-20 or 3,7 (default: 1)")
    parser.add_argument("--jobs", type=int, choices=range(1, 9), default=1, help="seeds to play at once")
    parser.add_argument("--sabotage", choices=SABOTAGES, help="take a safeguard out, to see the run fail")
    parser.add_argument(
        "--longest-move", type=float, default=1.0, metavar="SECONDS", help="without Redis (default: 1)"
    )
    options = parser.parse_args()
    play = partial(play_seed, sabotage=options.sabotage, longest_move=options.longest_move)
    total, failed = {}, []
    with ProcessPoolExecutor(options.jobs, max_tasks_per_child=1) as pool:
        for seed, (outcome, folder) in zip(options.seeds, pool.map(play, options.seeds), strict=True):
            print(f"seed {seed} {'FAILED' if outcome.broken else 'passed'}: {in_words(outcome.figures)}")
            for name, findings in outcome.broken.items():
                print(f"  Broken: {name}", *findings[:FINDINGS_SHOWN], sep="\n    ")
            if outcome.broken:
                failed.append(seed)
                print(f"  The logs are in {folder}")
            for name, value in outcome.figures.items():
                total[name] = (max if name.startswith("slowest") else sum)([total.get(name, 0), value])
            sys.stdout.flush()
    print(f"{len(options.seeds) - len(failed)} of {len(options.seeds)} seeds passed.\n")
    print("| over all seeds | |\n|---|---:|")
    for name, value in total.items():
        print(f"| {name} | {value:,} |")
    return bool(failed)

"""Measures contenders turn about, so that a machine's drift falls on each alike, and prints the results."""

import time
from statistics import median


def turn_about(contenders, rounds=5):
    """`{name: [result of each round]}`, after a round to warm up. The order is reversed every round."""
    results = {name: [] for name in contenders}
    order = list(contenders)
    for _ in range(rounds + 1):
        for name in order:
            results[name].append(contenders[name]())
        order.reverse()
    return {name: found[1:] for name, found in results.items()}


def medians(contenders, rounds=5):
    return {name: median(found) for name, found in turn_about(contenders, rounds).items()}


def rate(work, seconds=1.0):
    """Repeats `work`, which returns how many things it did, and gives those things a second."""
    done, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        done += work()
    return done / elapsed


def seconds_of(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def percentile(values, percent):
    ordered = sorted(values)
    return ordered[min(len(ordered) - 1, len(ordered) * percent // 100)]


def heading(text):
    print(f"\n{text}", flush=True)


def show(name, value, unit="", *, at_least=None, at_most=None):
    """One figure, with its target if it has one. A miss is printed and fails nothing."""
    number = f"{value:,.0f}" if isinstance(value, int) or value >= 100 else f"{value:.2f}"
    verdict = ""
    if at_least is not None:
        verdict = f"target: at least {at_least:g}, {'met' if value >= at_least else 'MISSED'}"
    if at_most is not None:
        verdict = f"target: at most {at_most:g}, {'met' if value <= at_most else 'MISSED'}"
    print(f"  {name:<58}{number:>10} {unit:<9}{verdict}".rstrip(), flush=True)

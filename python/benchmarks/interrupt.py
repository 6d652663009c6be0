"""Times how long after Ctrl-C a search raises KeyboardInterrupt, at several moments."""

import signal
import threading
import time
import warnings
from collections.abc import Callable

import numpy as np

import fewest

DELAYS = (0.05, 0.3, 0.7, 1.5)


def latency(search: Callable[[], object], delay: float) -> float | None:
    """Counted from when the signal is due, so that any wait for the interpreter's lock counts."""
    timer = threading.Timer(delay, signal.raise_signal, [signal.SIGINT])
    due = time.perf_counter() + delay
    timer.start()
    try:
        search()
        timer.cancel()
    except KeyboardInterrupt:
        return time.perf_counter() - due
    return None


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    warnings.simplefilter("ignore", fewest.Note)
    hard = [*range(24, 0, -1), 0]
    many = np.tile(np.array([8, 6, 7, 2, 5, 4, 3, 0, 1], np.uint8), (10_000_000, 1))
    flips = [[*reversed(range(k)), *range(k, 13)] for k in range(2, 14)]
    searches = {
        "a 5x5 proof and its tables": lambda: fewest.tiles(cache=False).solve(hard),
        "ten million 3x3 distances": lambda: fewest.tiles(cache=False).distances(many),
        "a census of 13 pancakes": lambda: fewest.permutations(flips, cache=False).census(),
        "a hashed census of jugs": lambda: fewest.jugs(99991, 99989, 99971, 9973).census(),
        "a hard 5x5 sample": lambda: fewest.tiles(5, cache=False).generate(100, distance=90),
    }
    for name, search in searches.items():
        times = [latency(search, delay) for delay in DELAYS]
        shown = ["ended first" if each is None else f"{1000 * each:.0f} ms" for each in times]
        print(f"{name}: {', '.join(shown)}")


if __name__ == "__main__":
    main()

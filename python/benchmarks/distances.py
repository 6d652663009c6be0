"""Times the distances of a million 3x3 boards from NumPy, beside the same calls from Rust."""

import argparse
import json
import shlex
import subprocess
import timeit
from functools import partial

import numpy as np

import fewest

# As in crates/fewest-cli/benches/distances.rs, so that both sides have the same boards.
DISTINCT = 100_000
RUNS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=1_000_000)
    parser.add_argument("--rust", default="cargo bench -q -p fewest-cli --bench distances --")
    arguments = parser.parse_args()
    puzzle = fewest.tiles("3x3", cache=False)
    sample = puzzle.generate(min(arguments.boards, DISTINCT), seed=1).to_array()
    boards = np.resize(sample, (arguments.boards, 9))
    # The first run builds the tables.
    total = puzzle.distances(boards).sum()
    for threads in (1, 2):
        command = [*shlex.split(arguments.rust), str(arguments.boards), str(threads)]
        rust = json.loads(subprocess.check_output(command))
        assert rust["sum"] == total, "the two sides disagree"
        for kind in ("uint8", "int64"):
            call = partial(puzzle.distances, boards.astype(kind), threads=threads)
            seconds = min(timeit.repeat(call, number=1, repeat=RUNS))
            print(
                f"{len(boards)} boards, {threads} threads, {kind}: Python {seconds:.3f} s, "
                f"Rust {rust['seconds']:.3f} s, ratio {seconds / rust['seconds']:.2f}"
            )


if __name__ == "__main__":
    main()

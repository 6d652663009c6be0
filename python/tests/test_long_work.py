"""Threads, signals, progress and the cache. How soon Ctrl-C is heard is for a benchmark to say."""

import signal
import subprocess
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import fewest
from conftest import COMMAND, ENDLESS, run_command

pytestmark = pytest.mark.filterwarnings("ignore:a proof for this start:fewest.Note")


@pytest.mark.parametrize(
    "search",
    [
        lambda **limits: fewest.tiles().solve(ENDLESS, **limits),
        lambda **limits: fewest.tiles().distances([ENDLESS] * 3, **limits),
        lambda **limits: fewest.jugs(99991, 99989, 99971, 7).census(**limits),
    ],
)
def test_ctrl_c_from_another_thread_ends_a_search(search: Callable[..., object]) -> None:
    # The other thread can only send it if the search has released the interpreter's lock.
    is_searching = threading.Event()

    def interrupt() -> None:
        is_searching.wait()
        time.sleep(0.05)
        signal.raise_signal(signal.SIGINT)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        search(progress=lambda _: is_searching.set())
    signal.signal(signal.SIGINT, usual)


def test_progress_comes_on_the_callers_thread_and_may_end_the_search() -> None:
    bounds = set()

    def watch(progress: fewest.Progress) -> None:
        assert threading.current_thread() is threading.main_thread()
        bounds.add(progress.lower_bound)
        if len(bounds - {None}) == 2:
            raise TimeoutError

    puzzle = fewest.jugs(999983, 999979, 999961, 999959, target=500000)
    with pytest.raises(TimeoutError):
        puzzle.solve(progress=watch)
    assert puzzle.solve([500000, 0, 0, 0]).length == 0


def test_a_batch_counts_its_answers() -> None:
    seen = []
    fewest.tiles().distances(["1 2/0 3"] * 5, progress=seen.append)
    assert seen[-1] == fewest.Progress("answered 5 of 5", 1.0)


def test_the_progress_line_is_shown_only_on_request(capsys: pytest.CaptureFixture[str]) -> None:
    fewest.tiles().solve(ENDLESS, time_limit=0.6)
    assert capsys.readouterr().err == ""
    fewest.tiles().solve(ENDLESS, time_limit=1, progress=True)
    *_, line, blanks, rest = capsys.readouterr().err.split("\r")
    assert line.startswith("[")
    assert (blanks.strip(), rest) == ("", "")


def test_threads_share_a_puzzle() -> None:
    puzzle = fewest.tiles("3x3")
    starts = puzzle.generate(16, distance=14, seed=1)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(puzzle.solve, starts)) == [puzzle.solve(start) for start in starts]


def test_tables_go_to_the_commands_cache(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("FEWEST_CACHE_DIR", str(tmp_path))
    starts = fewest.tiles("4x3", cache=False).generate(40, seed=1)
    fewest.tiles("4x3", cache=False).distances(starts)
    assert list(tmp_path.iterdir()) == []
    fewest.tiles("4x3").distances(starts)
    assert "4x3" in run_command("tables", "list").stdout


def test_the_cache_keeps_to_its_limit(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("FEWEST_CACHE_DIR", str(tmp_path))
    run_command("tables", "build", "3x3")
    assert list(tmp_path.glob("*.fewest-table"))
    monkeypatch.setenv("FEWEST_CACHE_LIMIT", "0")
    starts = fewest.tiles("4x3", cache=False).generate(40, seed=1)
    with pytest.warns(fewest.Note, match="over the cache's limit"):
        fewest.tiles("4x3").distances(starts)
    assert not list(tmp_path.glob("*.fewest-table"))
    monkeypatch.setenv("FEWEST_CACHE_LIMIT", "lots")
    with pytest.raises(fewest.InputError, match="FEWEST_CACHE_LIMIT"):
        fewest.tiles("3x3")


def test_a_stopped_proof_goes_on_from_its_checkpoint(tmp_path: Path) -> None:
    puzzle, board, path = fewest.tiles(), "8 6 7/2 5 4/3 0 1", tmp_path / "proof"
    assert puzzle.solve(board, checkpoint=path, max_moves=25).lower_bound == 27
    assert puzzle.solve(board, checkpoint=path, max_moves=0).lower_bound == 27
    assert puzzle.solve(board, checkpoint=path) == puzzle.solve(board)
    with pytest.raises(fewest.InputError, match="quick"):
        puzzle.solve(board, checkpoint=path, quick=True)


def test_a_stopped_proof_has_its_best_solution() -> None:
    puzzle = fewest.tiles()
    answer = puzzle.solve(ENDLESS, time_limit=0.05)
    assert (answer.status, answer.moves) == ("stopped", None)
    assert answer.best_moves is not None
    assert answer.upper_bound == len(answer.best_moves)
    assert puzzle.check(ENDLESS, answer.best_moves, any_length=True).status == "legal"


def test_the_command_handles_ctrl_c_itself() -> None:
    words = [*COMMAND, "solve", "tiles", "--input=-", "--json", "--threads=1"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(words, text=True, **pipes) as process:
        try:
            print(f"1 2/0 3\n{ENDLESS}", file=process.stdin, flush=True)
            assert '"solved"' in process.stdout.readline()
            process.send_signal(signal.SIGINT)
            _, errors = process.communicate()
        finally:
            # After a failure or the deadline, leaving the block would wait for the endless proof.
            process.kill()
    assert process.returncode == 130
    assert "Traceback" not in errors

"""New levels from Python."""

import pickle

import pytest

import fewest

ROOM = "######/#@$.-#/#----#/#----#/######"


@pytest.fixture(scope="module")
def sokoban() -> fewest.Puzzle:
    return fewest.puzzle("sokoban", level=ROOM)


def test_each_level_has_its_par_and_a_shortest_solution(sokoban: fewest.Puzzle) -> None:
    pack = sokoban.design(4, distance=range(4, 8), seed=1)
    assert (pack.status, pack.seed, [level.par for level in pack]) == ("generated", 1, [4, 5, 6, 7])
    for level in pack:
        assert sokoban.solve(level).moves == level.moves
        assert level.dead_end_share == level.dead_ends / level.states
    assert pack == sokoban.design(4, distance="4..7", seed=1, threads=1)
    assert pickle.loads(pickle.dumps(pack)) == pack
    assert pack.to_text().count("\n######\n") == 8
    assert "4 levels, of par 4 to 7" in pack.to_html()


def test_unique_levels_have_one_distinct_solution(sokoban: fewest.Puzzle) -> None:
    for level in sokoban.design(3, distance="4..6", seed=2, unique=True, measure=False):
        assert level.distinct_solutions is None
        assert sokoban.solve(level, count=True, distinct=True).count == 1


def test_a_stop_keeps_the_finished_levels() -> None:
    pack = fewest.puzzle("pancakes", level="2 1 4 3").design(2, distance="1..20", seed=1)
    assert (pack.status, len(pack)) == ("stopped", 1)
    assert pack.message.endswith("the best par found is 4")
    assert [line.get("status") for line in pack.to_dict()] == [None, "stopped"]


def test_an_interrupt_carries_the_finished_levels(sokoban: fewest.Puzzle) -> None:
    def interrupt(progress: fewest.Progress) -> None:
        if progress.fraction > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        sokoban.design(2, distance="1..400", seed=1, time_limit=300, progress=interrupt)
    assert (caught.value.pack.status, len(caught.value.pack)) == ("stopped", 1)


def test_a_puzzle_without_levels_is_refused() -> None:
    with pytest.raises(fewest.InputError, match="needs a puzzle with levels"):
        fewest.tiles("3x3").design()

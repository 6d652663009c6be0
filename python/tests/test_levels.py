"""A state never travels without its level."""

import pickle

import pytest

import fewest

BOARD = "BC.DDE/BC...E/AA..FG/HHHIFG/.JJIKG/LLLIK."
TRACK = """rules 2
    level track: list of 1..9 = "2 1"
    state at: 1..9 = track[1]
    state fuel: 1..9 = track[2]
    move step { at += 1 }
    goal at == 5"""


def test_a_generated_start_keeps_its_level() -> None:
    starts = fewest.puzzle("rush-hour", level=BOARD).generate(2, distance=3, seed=1)
    other = fewest.puzzle("rush-hour")
    assert other.distances(pickle.loads(pickle.dumps(list(starts)))).tolist() == [3, 3]
    assert other.to_level(starts[0]) == starts[0].as_level
    assert other.solve(starts[0].as_level).length == other.solve(starts[0]).length == 3
    assert fewest.puzzle("rush-hour", level=starts[0]).solve().length == 3
    stack = fewest.puzzle("pancakes", level="2 1 3").generate(distance=3, seed=1)[0]
    assert fewest.puzzle("pancakes").solve(stack).level == stack.start == "1 3 2"


def test_numbers_are_given_only_for_the_puzzles_own_level() -> None:
    own = fewest.puzzle("rush-hour", level=BOARD)
    moved = own.play(None, "A+1")
    assert moved == own.to_level(own.to_array(moved)) != own.to_level()
    for state in (BOARD, moved):
        with pytest.raises(fewest.InputError, match="another level"):
            fewest.puzzle("rush-hour").to_array(state)


def test_numbers_are_never_taken_for_a_level() -> None:
    swapped = fewest.rules(TRACK.replace("at: 1..9 = track[1]", "at: 1..9 = track[2]"))
    assert swapped.solve([4, 1]).length == 1
    assert swapped.solve(swapped.to_text([4, 1])).length == 1


def test_a_census_names_its_states_as_to_text_does() -> None:
    for puzzle in (fewest.puzzle("sokoban", level="#@$ .#"), fewest.rules(TRACK)):
        census = puzzle.census(states=True)
        assert census.distances is not None
        assert census.distances[puzzle.to_text()] == 0
        assert {census.distances[state] for state in census.farthest or []} == {census.radius}


def test_to_level_says_why_there_is_none() -> None:
    with pytest.raises(fewest.InputError, match="has no levels"):
        fewest.hanoi(2).to_level()
    with pytest.raises(fewest.InputError, match="does not declare"):
        fewest.rules(TRACK).to_level()
    with pytest.raises(fewest.InputError, match=r"`track\[1\]` \(line 3\)"):
        fewest.rules(f"{TRACK} written track[i] = if i == 1 then fuel else at").to_level()


def test_a_count_has_its_name() -> None:
    answer = fewest.puzzle("sokoban", measure="pushes").solve("#@ $ .#")
    assert repr(answer) == "Answer(status='solved', length=3, cost=2, unit='pushes')"

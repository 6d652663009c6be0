"""The verbs, against the command."""

import inspect
import math
import pickle
import typing
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

import fewest
from conftest import ENDLESS, ROOT, command_json, run_command

BOARD = "2 3 4/1 5 0/7 6 8"
CROSSING = ROOT / "examples" / "missionaries.rules"
COUNTER = """rules 1
param steps = [1, 5]
param wraps = false
state n: -2..20 = 0
state side: {near, far} = near
move add(i: 1..len(steps)) cost i { n += steps[i]; side = far }
move wrap when wraps { n = 11 }
goal n == 11
"""


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, []),
        ({"all": True, "hint": True}, ["--all", "--hint"]),
        ({"count": True, "length_only": True}, ["--count", "--length-only"]),
        ({"count": True, "distinct": True}, ["--count", "--distinct"]),
        ({"after": ["u", "l"], "hint": True}, ["--after=ul", "--hint"]),
        ({"skip": 3, "take": np.int8(2)}, ["--skip=3", "--take=2"]),
        ({"max_moves": 4, "threads": 1}, ["--max-moves=4", "--threads=1"]),
    ],
)
def test_an_answer_is_the_commands_json(options: dict[str, object], flags: list[str]) -> None:
    answer = fewest.tiles().solve(BOARD, **options)
    assert [answer.to_dict()] == command_json("solve", "tiles", BOARD, *flags)


def test_every_verb_and_puzzle_gives_the_commands_json() -> None:
    jugs = fewest.jugs(8, 5, 3, goal=[4, None, 0], no_tap=True)
    words = ["jugs", "8", "5", "3", "--goal=4 ? 0", "--no-tap"]
    assert [jugs.solve().to_dict()] == command_json("solve", *words)
    verdict = fewest.hanoi(2).check(None, ["A->C"], remaining=True)
    assert [verdict.to_dict()] == command_json("check", "hanoi", "2", "--moves=A->C", "--remaining")
    census = fewest.load(CROSSING).census()
    assert [census.to_dict()] == command_json("census", "rules", str(CROSSING))
    starts = fewest.tiles((3, 2), goal="blank-first").generate(5, distance=9, seed=1)
    words = ["--size=3x2", "--goal=blank-first", "--number=5", "--distance=9", "--seed=1"]
    assert starts.to_dict() == command_json("generate", "tiles", *words)


def test_tile_variants() -> None:
    puzzle = fewest.tiles(3, metric="multi", scramble="L2 U")
    words = ["tiles", "--size=3x3", "--metric=multi", "--scramble=L2 U"]
    assert [puzzle.solve().to_dict()] == command_json("solve", *words)
    assert puzzle.move_distances([puzzle.to_array()]).min() == 1
    first_row = fewest.tiles(goal=[[1, 2, 3], ["?"] * 3, ["?"] * 3])
    assert first_row.distances(np.array([[1, 2, 0, 8, 7, 3, 6, 5, 4]])).tolist() == [1]


def test_a_designers_questions() -> None:
    puzzle = fewest.rules("rules 1 state n: 0..3 = 0 move up { n += 1 } goal n == 2")
    census = puzzle.census(to_goal=True, states=True, dot=True)
    assert census.distances == {"0": 2, "1": 1, "2": 0, "3": math.inf}
    assert (census.states, census.dead_ends, census.dot.count("->")) == (4, 1, 3)
    small = fewest.tiles(2)
    assert sorted(start.distance for start in small.generate(3, distance=range(5, 7))) == [5, 5, 6]
    assert small.generate(distance="max")[0].distance == 6


def test_outcomes_are_values() -> None:
    unsolvable = fewest.tiles().solve([2, 1, 3, 0])
    assert (unsolvable.status, unsolvable.reason) == ("unsolvable", "parity")
    assert unsolvable.moves is None
    stopped = fewest.tiles().solve(ENDLESS, time_limit=0.01)
    assert (stopped.status, stopped.reason, stopped.length) == ("stopped", "time", None)
    assert stopped.lower_bound > 100
    assert "(max_moves)" in fewest.tiles().solve(BOARD, max_moves=3).message
    assert fewest.tiles("4x4").census(memory_limit="20M").reason == "memory"
    none = fewest.tiles("6x6").generate(distance=150, time_limit=0)
    assert (none, none.status, none.to_dict()[0]["reason"]) == ([], "stopped", "time")


def test_the_move_that_lost_is_named() -> None:
    room = fewest.puzzle("sokoban", level="######/#----#/#@$-.#/#----#/######")
    going = room.solve(after="u", hint=True)
    assert (going.after, going.length, going.first_moves, going.lost_at) == (["u"], 3, ["d"], None)
    assert room.solve(going.reached).moves == going.moves
    lost = room.solve(after="urDl")
    assert (lost.status, lost.lost_at) == ("unsolvable", 3)
    with pytest.raises(fewest.IllegalMoveError, match=r"move 2 \(u\)"):
        room.solve(after="uu")


def test_earlier_starts_are_left_out(tmp_path: Path) -> None:
    puzzle = fewest.tiles(2)
    first = puzzle.generate(8, seed=1)
    file = tmp_path / "first.txt"
    file.write_text("".join(f"{start.start}\n" for start in first))
    rest = puzzle.generate(4, seed=1, exclude=first)
    assert len({start.start for start in [*first, *rest]}) == 12
    for same in [file, str(file), [file], first.to_array()]:
        assert puzzle.generate(4, seed=1, exclude=same) == rest
    with pytest.raises(fewest.InputError, match="apart from those excluded"):
        puzzle.generate(5, exclude=first)
    with pytest.raises(fewest.InputError, match="cannot open"):
        puzzle.generate(exclude=tmp_path / "missing.txt")


def test_a_verdict_has_its_figures() -> None:
    puzzle, start = fewest.tiles(), "1 2 3/4 0 6/7 5 8"
    longer = puzzle.check(start, list("uddr"))
    assert (longer.status, longer.length, longer.shortest, longer.first_waste) == (
        "longer",
        4,
        2,
        1,
    )
    assert puzzle.check(start, "uu").at == 2
    assert puzzle.check(start, np.array([5, 8])).status == "shortest"
    assert puzzle.check(start, [], remaining=True).remaining == 2
    assert puzzle.check("2 1/3 0", "u", remaining=True).remaining == math.inf


def test_each_of_many_answers_gets_a_verdict() -> None:
    puzzle, near = fewest.tiles("2x2"), "1 2/0 3"
    cases = [
        (near, "r", "shortest"),
        ([[1, 2], [0, 3]], ["u", "d", "r"], "longer"),
        (np.array([1, 2, 0, 3]), "l", "illegal"),
        (near, "", "incomplete"),
        (near, "impossible", "solvable"),
        ("2 1/3 0", "impossible", "unsolvable"),
        *((near, junk, "error") for junk in ["I give up", None, math.nan, "\ud800", [object()]]),
        *((junk, "r", "error") for junk in ["1 1/0 3", [1, 2], 7, None, [2**70], {}]),
    ]
    starts, answers, statuses = zip(*cases, strict=True)
    verdicts = puzzle.check_many(starts, answers, remaining=True, threads=2)
    assert tuple(verdict.status for verdict in verdicts) == statuses
    for (start, answer, _), verdict in zip(cases[:6], verdicts, strict=False):
        assert verdict == puzzle.check(start, answer, remaining=True)
    assert [bool(verdict) for verdict in verdicts] == [True, *[False] * 4, True, *[False] * 11]
    assert [verdict.start for verdict in verdicts[6:]] == [near] * 5 + [None] * 6
    assert all(verdict.message for verdict in pickle.loads(pickle.dumps(verdicts)))


def test_many_answers_may_share_a_start_or_bring_their_levels() -> None:
    assert list(map(bool, fewest.hanoi(1).check_many(None, ["A->C", "A->B"]))) == [True, False]
    levels = ["#@$.#", ["#.$@#"], "#$.#", "#@$.#"]
    verdicts = fewest.puzzle("sokoban").check_many(levels, ["R", "L", "R", "L"], any_length=True)
    assert [verdict.status for verdict in verdicts] == ["legal", "legal", "error", "illegal"]


def test_the_callers_own_mistake_is_no_verdict() -> None:
    with pytest.raises(fewest.InputError, match="2 starts, but 1 answers"):
        fewest.tiles().check_many([BOARD, BOARD], ["u"])
    with pytest.raises(fewest.InputError, match="list of answers"):
        fewest.tiles().check_many(BOARD, "u")
    with pytest.raises(fewest.InputError, match="target"):
        fewest.jugs(3, 5).check_many(None, ["FILL(1)"])


def test_type_hints_resolve() -> None:
    exported = [getattr(fewest, name) for name in fewest.__all__]
    classes = [item for item in exported if inspect.isclass(item)]
    methods = [method for owner in classes for method in vars(owner).values()]
    for item in [*classes, *filter(inspect.isfunction, exported + methods)]:
        typing.get_type_hints(item)
    assert typing.get_type_hints(fewest.Puzzle.solve)["return"] is fewest.Answer


def test_a_solution_too_long_to_list_has_its_length_and_its_parts() -> None:
    answer = fewest.hanoi(64).solve()
    assert answer.length == 2**64 - 1
    with pytest.raises(fewest.InputError, match="skip and take"):
        answer.to_dict()
    assert fewest.hanoi(64).solve(skip=2**63 - 1, take=1).moves == ["A->C"]
    assert fewest.hanoi(10_000, variant="adjacent").solve(length_only=True).length == 3**10_000 - 1


@pytest.mark.parametrize(
    "start",
    [
        [2, 3, 4, 1, 5, 0, 7, 6, 8],
        ((2, 3, 4), (1, 5, 0), (7, 6, 8)),
        np.array([[2, 1, 7], [3, 5, 6], [4, 0, 8]], np.uint8).T,
        np.array([2.0, 3, 4, 1, 5, 0, 7, 6, 8]),
        [2, 3, 4, 1, 5, None, 7, 6, 8],
        ["2 3 4", "1 5 0", "7 6 8"],
    ],
)
def test_a_state_may_be_a_sequence_or_an_array(start: fewest.State) -> None:
    assert fewest.tiles().to_text(start) == BOARD


def test_hanois_pegs_are_not_taken_for_a_row_of_numbers() -> None:
    puzzle = fewest.hanoi(3)
    assert puzzle.to_text([2, 0, 0]) == puzzle.to_text([[3, 2], [], [1]]) == "3 2//1"
    assert puzzle.to_text(["3 2", "", "1"]) == "3 2//1"
    assert puzzle.to_text([[1], [2], [3]]) == "1/2/3"
    assert puzzle.play([[3], [2], [1]], "C->A") == "3 1/2/"
    assert fewest.hanoi(start=[2, 0, 0], goal=[0, 0, 0]).solve().moves == ["C->A"]


def test_playing_keeps_the_form_of_the_state() -> None:
    puzzle = fewest.tiles()
    assert puzzle.legal_moves("1 2/3 0") == ["u", "l"]
    assert puzzle.play("1 2/3 0", "l") == "1 2/0 3"
    assert puzzle.play([1, 2, 3, 0], "l") == [1, 2, 0, 3]
    assert puzzle.play(((1, 2), (3, 0)), "l") == ((1, 2), (0, 3))
    after = puzzle.play(np.array([[1, 2], [0, 3]], np.uint8), "r")
    assert (after.dtype, after.shape, puzzle.is_goal(after)) == (np.uint8, (2, 2), True)
    assert fewest.jugs(300, 5).play(np.zeros(2, np.uint8), "FILL(1)").tolist() == [300, 0]
    with pytest.raises(fewest.IllegalMoveError, match="right edge"):
        puzzle.play("1 2/3 0", "r")


def test_parameters_and_named_values() -> None:
    puzzle = fewest.rules(COUNTER, steps=np.array([1, 10]))
    assert (puzzle.solve().length, puzzle.solve().cost) == (2, 3)
    assert fewest.rules(COUNTER, set={"wraps": True}).solve().moves == ["wrap"]
    assert puzzle.to_text([-2, 1]) == puzzle.to_text([-2, "far"]) == "-2 far"


def test_a_state_of_another_level_keeps_its_level() -> None:
    puzzle = fewest.rules("""rules 2
        level track: grid of cell { floor = ".", flag = "F" } = "..F"
        state x: 1..width(track) = 1
        move step { x += 1 }
        goal track[1, x] == flag""")
    assert puzzle.play(None, "step") == "2 in ..F/"
    assert puzzle.solve(puzzle.play("....F", "step")).length == 3
    assert puzzle.distances([".F", "...", [2]]).tolist() == [1, math.inf, 1]


def test_the_gallery_takes_levels_of_any_size() -> None:
    assert list(fewest.puzzles()) == [
        line.split()[0] for line in run_command("puzzles").stdout.splitlines()
    ]
    pancakes = fewest.puzzle("pancakes")
    assert [pancakes.solve([3, 1, 2]).to_dict()] == command_json("solve", "pancakes", "3 1 2")
    assert pancakes.play([3, 1, 2], "3") == [2, 1, 3]
    assert pancakes.distances(np.array([[2, 1, 3], [1, 3, 2]])).tolist() == [1, 3]


@pytest.mark.parametrize(
    ("name", "level"),
    [
        ("sokoban", "######\n#@ $.#\n######"),
        ("rush-hour", "oooooooooBooAAoBoooooooooooooooooooo"),
        ("lights-out", np.array([[1, 1, 1], [0, 1, 0]])),
        ("water-sort", "ab/ba/-"),
        ("pocket-cube", "R U'"),
        ("pancakes", (2, 4, 1, 3)),
    ],
)
def test_a_solution_can_be_checked_and_played(name: str, level: fewest.State) -> None:
    puzzle = fewest.puzzle(name)
    moves = puzzle.solve(level).moves
    assert puzzle.check(level, moves).status == "shortest"
    state = level
    for left, move in zip(range(len(moves), 0, -1), moves, strict=True):
        assert move in puzzle.legal_moves(state)
        assert puzzle.distances([state]).tolist() == [left]
        state = puzzle.play(state, move)
    assert puzzle.is_goal(state)


def test_bad_input_has_the_commands_message(tmp_path: Path) -> None:
    broken = tmp_path / "broken.rules"
    broken.write_text("rules 1\nstate n: 1..3 = 7\n", encoding="utf-16")
    cases = [
        (lambda: fewest.tiles().solve([1, 1, 2, 0]), ["tiles", "1 1 2 0"]),
        (lambda: fewest.hanoi(3, pegs=2), ["hanoi", "3", "--pegs=2"]),
        (lambda: fewest.load(broken), ["rules", str(broken)]),
        (lambda: fewest.load(tmp_path / "none"), ["rules", str(tmp_path / "none")]),
    ]
    for call, words in cases:
        with pytest.raises(fewest.InputError) as caught:
            call()
        assert isinstance(caught.value, ValueError)
        assert f"error: {caught.value}\n" == run_command("solve", *words).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time_limit": -1}, "time_limit: the least is 0"),
        ({"time_limit": math.nan}, "time_limit: the least is 0"),
        ({"time_limit": "soon"}, "time_limit: write a number"),
        ({"memory_limit": 5}, "memory_limit: the least limit"),
        ({"threads": 0}, "threads: the least is 1"),
        ({"max_moves": 1.5}, "max_moves: 1.5 is not a whole number"),
        ({"quick": True, "count": True}, "quick cannot be used with count"),
        ({"length_only": True, "skip": 0}, "length_only cannot be used with skip"),
    ],
)
def test_a_bad_option_is_named(options: dict[str, object], message: str) -> None:
    with pytest.raises(fewest.InputError, match=message):
        fewest.tiles().solve(BOARD, **options)


def test_an_unknown_option_is_refused() -> None:
    with pytest.raises(TypeError, match="timeout"):
        fewest.tiles().solve(BOARD, timeout=1)


def test_a_guess_is_a_warning_at_the_callers_line() -> None:
    with pytest.warns(fewest.Note, match="blank") as notes:
        assert fewest.tiles().solve("1 2 4 3").length == 1
    assert notes[0].filename == __file__


def test_puzzles_and_results_pickle() -> None:
    puzzle = fewest.rules(COUNTER, steps=[2, 3])
    copy = pickle.loads(pickle.dumps(puzzle))
    assert copy == puzzle != fewest.rules(COUNTER)
    assert copy.solve() == puzzle.solve()
    for result in [puzzle.solve(), puzzle.check(None, ""), puzzle.census(), puzzle.generate(3)]:
        assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
    assert pickle.loads(pickle.dumps(fewest.hanoi(64).solve())).length == 2**64 - 1


def test_a_notebook_gets_the_commands_page(tmp_path: Path) -> None:
    frames = []

    class Reader(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            frames.append((tag, dict(attrs)["srcdoc"]))

    Reader().feed(fewest.tiles().solve(BOARD)._repr_html_())
    run_command("solve", "tiles", BOARD, "--html", str(tmp_path / "page.html"))
    assert frames == [("iframe", (tmp_path / "page.html").read_text(encoding="utf-8"))]
    assert fewest.hanoi(15).solve()._repr_html_() is None


def test_the_command_has_its_exit_codes_and_the_packages_version() -> None:
    assert run_command("--version").stdout == f"fewest {fewest.__version__}\n"
    boards = ["1 2/3 0", "2 1/3 0", "2 2/3 0"]
    assert [run_command("solve", "tiles", board).returncode for board in boards] == [0, 1, 2]


def test_results_are_true_when_they_succeed() -> None:
    puzzle = fewest.tiles("2x2")
    assert puzzle.solve("1 2/0 3")
    assert not puzzle.solve("2 1/3 0")
    assert puzzle.check("1 2/0 3", "r")
    assert not puzzle.check("1 2/0 3", "u")
    assert f"length={2**60 - 1})" in repr(fewest.hanoi(60).solve(length_only=True))

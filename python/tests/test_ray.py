"""Real Ray nodes. These tests start Ray only where loopback is the only network."""

import json
import os
import shutil
import signal
import tempfile
import time
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

import numpy as np
import pytest
import ray
from numpy.testing import assert_array_equal
from ray.autoscaler.v2.sdk import get_cluster_status
from ray.cluster_utils import Cluster

import fewest
import fewest.ray
from conftest import ENDLESS, command_json
from fewest.ray import _batch, _cluster, _nodes, _proof
from local_cluster import add_node, local_cluster, require_isolation

# It has no tables to wait for, and many bounds, of which the last takes many pieces.
BOARD = (
    "1 2 9 10 3 6/7 8 15 5 12 11/13 14 22 16 4 18/"
    "25 19 21 17 30 24/0 31 26 27 23 35/32 20 33 28 29 34"
)


@pytest.fixture(scope="module", autouse=True)
def isolation() -> Iterator[None]:
    try:
        require_isolation()
    except RuntimeError as refusal:
        if "FEWEST_ISOLATED" in os.environ:
            raise
        pytest.skip(str(refusal))
    # Ray finds a running cluster by a file in this folder, whose name must fit a socket's path.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("RAY_TMPDIR", folder)
        yield


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def free_cpus() -> int:
    return sum(node.free_cpus for node in _nodes.nodes())


@pytest.fixture(scope="module")
def expected() -> fewest.Answer:
    answer = fewest.tiles().solve(BOARD)
    assert answer.status == "solved"
    return answer


class Spy:
    """Watches a job's crew, and runs `act` after each round of tasks."""

    def __init__(self, monkeypatch: pytest.MonkeyPatch) -> None:
        self.hired: list[str] = []
        self.threads: list[int] = []
        self.answered: list[str] = []
        self.lost_tasks = 0
        self.act: Callable[[_cluster._Crew], None] = lambda _: None
        spy = self

        class Crew(_cluster._Crew):
            def _hire(self, node: _nodes.Node, threads: int) -> _cluster._Post:
                spy.hired.append(node.key)
                spy.threads.append(threads)
                return super()._hire(node, threads)

            def supply(self) -> None:
                # An actor that is slow to start must not miss a short job.
                if spy.answered or all(post.greeting is None for post in self._posts.values()):
                    super().supply()
                    spy.act(self)

            def _accept(self, post: _cluster._Post, call: object, reply: object) -> None:
                if post.greeting is None:
                    spy.answered.append(post.node)
                super()._accept(post, call, reply)

            def _lose(self, post: _cluster._Post, error: Exception) -> None:
                spy.lost_tasks += len(post.tasks)
                super()._lose(post, error)

        monkeypatch.setattr(_cluster, "_Crew", Crew)


@pytest.fixture
def spy(monkeypatch: pytest.MonkeyPatch) -> Spy:
    # A node that still reports the CPUs of the test before as taken would miss a short job.
    _nodes.connect()
    wait_until(lambda: all(node.free_cpus == node.cpus for node in _nodes.nodes()))
    return Spy(monkeypatch)


def dying_once(
    equip: Callable, is_fatal: Callable[[object], bool], marker: Path, raylets: Collection[int] = ()
) -> Callable:
    """An `equip` whose worker is killed between finishing a task and handing in its result.

    If it is the child of one of `raylets`, its whole node dies first.
    """

    def equip_to_die(*arguments: object) -> Callable:
        do = equip(*arguments)

        def do_or_die(task: object) -> object:
            result = do(task)
            if is_fatal(result) and not marker.exists():
                marker.write_text(str(os.getppid()))
                if os.getppid() in raylets:
                    os.kill(os.getppid(), signal.SIGKILL)
                os.kill(os.getpid(), signal.SIGKILL)
            return result

        return do_or_die

    return equip_to_die


def holding(answer: fewest.Answer) -> Callable[[str], bool]:
    """Whether a piece's result has this solution, as each move's place among the legal ones."""
    puzzle, state, places = fewest.tiles(), answer.start, []
    for move in answer.moves:
        places.append(puzzle.legal_moves(state).index(move))
        state = puzzle.play(state, move)
    return lambda result: json.loads(result)["findings"].get("solution") == places


class TestTwoNodes:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def cluster() -> Iterator[Cluster]:
        # The head does no work, so that either of the others may be killed.
        with local_cluster(0, 1, 1) as cluster:
            yield cluster

    def test_a_batch(self, spy: Spy) -> None:
        puzzle = fewest.tiles("3x3")
        boards = np.random.default_rng(1).permuted(np.tile(np.arange(9), (300, 1)), axis=1)
        found = fewest.ray.distances(puzzle, boards, max_moves=24)
        assert_array_equal(found, puzzle.distances(boards, max_moves=24))
        assert {np.isinf(found).any(), np.isnan(found).any(), np.isfinite(found).any()} == {True}
        # One process on each node is one copy of the tables.
        assert sorted(spy.hired) == sorted(set(spy.answered))
        assert len(spy.hired) == 2

    def test_an_error_names_its_row_in_the_whole_batch(self) -> None:
        puzzle = fewest.rules("rules 1 state n: 0..9 = 9 move m { n = 8 / n / 2 } goal n == 1")
        with pytest.raises(fewest.InputError, match="row 30: n is 10"):
            fewest.ray.distances(puzzle, [[1]] * 30 + [[10]])
        with pytest.raises(fewest.InputError, match=r"(?s)^row 30: .*zero"):
            fewest.ray.distances(puzzle, [[1]] * 30 + [[0]])

    def test_a_lost_part_of_a_batch_is_done_again(
        self, spy: Spy, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
    ) -> None:
        equip = dying_once(_batch._equip, lambda part: len(part.distances) > 8, tmp_path / "died")
        monkeypatch.setattr(_batch, "_equip", equip)
        puzzle = fewest.jugs(3, 5, target=4)
        states = np.array([(small, large) for small in range(4) for large in range(6)] * 4)
        assert_array_equal(fewest.ray.distances(puzzle, states), puzzle.distances(states))
        assert spy.lost_tasks > 0

    def test_the_worker_with_the_solution_is_killed(
        self, expected: fewest.Answer, spy: Spy, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
    ) -> None:
        # Were its piece counted as searched, the answer would be a later solution, or a longer one.
        equip = dying_once(_proof._equip, holding(expected), tmp_path / "died")
        monkeypatch.setattr(_proof, "_equip", equip)
        assert fewest.ray.solve(fewest.tiles(), BOARD) == expected
        assert spy.lost_tasks > 0
        assert len(set(spy.answered)) == 2

    def test_the_command_goes_on_from_an_interrupted_proof(
        self, expected: fewest.Answer, spy: Spy, tmp_path: Path
    ) -> None:
        def interrupt(_: _cluster._Crew) -> None:
            if len(spy.answered) >= 3:
                raise KeyboardInterrupt

        spy.act = interrupt
        path = tmp_path / "proof"
        with pytest.raises(KeyboardInterrupt):
            fewest.ray.solve(fewest.tiles(), BOARD, path)
        fresh = fewest.tiles().solve(BOARD, max_moves=0)
        assert (
            fewest.tiles().solve(BOARD, max_moves=0, checkpoint=path).lower_bound
            > fresh.lower_bound
        )
        assert command_json("solve", "tiles", BOARD, f"--checkpoint={path}") == [expected.to_dict()]
        with pytest.raises(fewest.InputError, match="another"):
            fewest.ray.solve(fewest.tiles(), ENDLESS, path)

    def test_a_limit_and_what_has_no_pieces(self) -> None:
        assert fewest.ray.solve(fewest.tiles(), ENDLESS, time_limit=0.5).reason == "time"
        assert fewest.ray.solve(fewest.tiles(), "2 1/3 0").status == "unsolvable"
        with pytest.warns(fewest.Note, match="cannot be resumed or shared"):
            assert fewest.ray.solve(fewest.hanoi(4, pegs=4)) == fewest.hanoi(4, pegs=4).solve()

    def test_the_node_with_the_solution_is_killed(
        self,
        cluster: Cluster,
        expected: fewest.Answer,
        spy: Spy,
        tmp_path: Path,
        monkeypatch: pytest.MonkeyPatch,
    ) -> None:
        raylets = {
            node.all_processes["raylet"][0].process.pid: node for node in cluster.worker_nodes
        }
        equip = dying_once(_proof._equip, holding(expected), tmp_path / "died", list(raylets))
        monkeypatch.setattr(_proof, "_equip", equip)
        assert fewest.ray.solve(fewest.tiles(), BOARD) == expected
        assert spy.lost_tasks > 0
        dead = raylets[int((tmp_path / "died").read_text())]
        assert "raylet" in dict(dead.dead_processes())
        cluster.remove_node(dead, allow_graceful=False)

    def test_a_node_of_another_version_is_refused(self, cluster: Cluster, tmp_path: Path) -> None:
        other = shutil.copytree(Path(fewest.__file__).parent, tmp_path / "fewest")
        with (other / "__init__.py").open("a") as source:
            print('__version__ = "0.0.1"', file=source)
        add_node(cluster, PYTHONPATH=str(tmp_path))
        with pytest.raises(fewest.ray.ClusterError, match=r"has fewest 0\.0\.1, but this is"):
            fewest.ray.solve(fewest.tiles(), ENDLESS, time_limit=120)


class TestScarceCpus:
    """The head has no CPU, and a node with two joins it once a test needs that."""

    PUZZLE = fewest.jugs(3, 5, target=4)

    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def cluster() -> Iterator[Cluster]:
        with local_cluster(0) as cluster:
            yield cluster

    @pytest.fixture
    def hold(self, cluster: Cluster, spy: Spy) -> Iterator[Callable[[int], object]]:
        """Makes an actor that keeps some CPUs of a node with two."""
        if not _nodes.nodes():
            add_node(cluster, 2)
        holders = []

        def hold(cpus: int) -> object:
            holders.append(ray.remote(num_cpus=cpus)(type("Holder", (), {})).remote())
            wait_until(lambda: free_cpus() == 2 - cpus)
            return holders[-1]

        yield hold
        for holder in holders:
            ray.kill(holder)

    def test_the_cluster_of_ray_start_is_joined_and_the_sigterm_handler_stays(
        self, cluster: Cluster, monkeypatch: pytest.MonkeyPatch
    ) -> None:
        ray.shutdown()
        monkeypatch.delenv("RAY_ADDRESS")
        before = signal.signal(signal.SIGTERM, print)
        try:
            _nodes.connect()
        finally:
            handler = signal.signal(signal.SIGTERM, before)
        assert handler is print
        assert ray.get_runtime_context().gcs_address == cluster.address

    def test_a_cluster_that_never_gets_a_cpu_is_an_error(
        self, monkeypatch: pytest.MonkeyPatch
    ) -> None:
        monkeypatch.setattr(_cluster, "_SCALING_SECONDS", 0.0)
        with pytest.raises(fewest.ray.ClusterError, match="no node has a CPU"):
            fewest.ray.distances(self.PUZZLE, [[0, 0]])

    def test_a_cpu_is_asked_for_where_an_autoscaler_looks(self, cluster: Cluster, spy: Spy) -> None:
        def scale_up(_: _cluster._Crew) -> None:
            demands = get_cluster_status(cluster.address).resource_demands.ray_task_actor_demand
            asked = [count.bundle for demand in demands for count in demand.bundles_by_count]
            if {"CPU": 1} in asked and not cluster.worker_nodes:
                add_node(cluster, 2)

        spy.act = scale_up
        with pytest.warns(fewest.Note, match="no node has a CPU"):
            assert fewest.ray.distances(self.PUZZLE, [[0, 0]], time_limit=120).tolist() == [6]
        assert spy.threads == [2]

    def test_the_free_cpus_are_used_and_freed_ones_later(
        self, hold: Callable[[int], object], spy: Spy, monkeypatch: pytest.MonkeyPatch
    ) -> None:
        holder = hold(1)

        def free_and_end(_: _cluster._Crew) -> None:
            if spy.threads != [1]:
                raise KeyboardInterrupt
            if spy.answered:
                ray.kill(holder)
                monkeypatch.setattr(_cluster, "_START_SECONDS", 0.0)

        spy.act = free_and_end
        with pytest.raises(KeyboardInterrupt):
            fewest.ray.solve(fewest.tiles(), ENDLESS, time_limit=120)
        assert spy.threads == [1, 2]

    def test_a_node_that_never_reports_a_free_cpu_gives_a_turn(
        self, hold: Callable[[int], object], spy: Spy, monkeypatch: pytest.MonkeyPatch
    ) -> None:
        # So it looks behind a queue of short tasks.
        monkeypatch.setattr(_nodes, "_available_resources", dict)
        with pytest.warns(fewest.Note, match="every CPU of the cluster is taken"):
            assert fewest.ray.distances(self.PUZZLE, [[0, 0]], time_limit=120).tolist() == [6]
        assert spy.threads == [1]

    def test_the_wait_for_a_cpu_keeps_to_the_time_limit(
        self, hold: Callable[[int], object], spy: Spy
    ) -> None:
        hold(2)
        with pytest.warns(fewest.Note, match="every CPU of the cluster is taken"):
            found = fewest.ray.distances(self.PUZZLE, [[0, 0], [3, 4]], time_limit="100ms")
        assert np.isnan(found).tolist() == [True, True]
        assert fewest.ray.solve(fewest.tiles(), ENDLESS, time_limit=0.5).reason == "time"
        assert spy.hired == []


def test_with_no_address_ray_starts_on_this_machine() -> None:
    assert not ray.is_initialized()
    try:
        pancakes = fewest.puzzle("pancakes")
        stack = [5, 12, 1, 9, 14, 3, 7, 11, 2, 13, 6, 10, 4, 8]
        assert fewest.ray.solve(pancakes, stack) == pancakes.solve(stack)
        assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
    finally:
        ray.shutdown()

"""Keeps one actor on each node, and each actor supplied with the tasks of a job.

One actor uses its node's free cores as threads, so that they share one copy of the tables. A task
counts only once its result has arrived. Whatever a lost actor held goes back to the job.
"""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

import ray
from ray import cloudpickle
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

import fewest
from fewest._errors import Error
from fewest._work import Limits, Listener
from fewest.ray._nodes import Node, connect, demand_cpu, granting_node, nodes

_Task = TypeVar("_Task")

# While one task runs, the next is already there, which hides the round trip.
_TASKS_PER_ACTOR = 2
_WAKE_SECONDS = 0.05
_SURVEY_SECONDS = 1.0
# A node reports its free CPUs several times within this.
_REPORT_SECONDS = 0.5
# An actor that has not begun by then is taken to wait for CPUs, which another took first.
_START_SECONDS = 30.0
# A shorter wait may only be for the CPUs of the call before to be reported free.
_QUIET_WAIT_SECONDS = 3.0
# Time for an autoscaler to start the first node that has CPUs.
_SCALING_SECONDS = 600.0
# A node is given up when this many of its actors in a row die before they finish any task.
_MOST_LOSSES = 3


class ClusterError(Error, RuntimeError):
    """A node has another version of `fewest`, or no node is left to work on."""


class Job(Protocol[_Task]):
    """Work that comes in independent tasks."""

    def is_over(self) -> bool:
        """Whether no further result is needed."""

    def longest_wait(self) -> float:
        """The seconds without any worker after which the rest of the job counts as stopped."""

    def take(self) -> _Task | None:
        """The next task, or none until a result comes."""

    def record(self, task: _Task, result: Any) -> None:
        """Count a task as done."""

    def release(self, task: _Task) -> None:
        """Take back a task whose result will never come."""


Equip = Callable[[Limits], Callable[[Any], Any]]
"""Runs once on each node, and gives the function that does a task under these limits."""


def spread(job: Job[Any], equip: Equip, limits: Limits, listener: Listener) -> None:
    """Run `job` to its end, or until it has waited too long for a worker.

    Ray is not started for a job that is over from the beginning.
    """
    if job.is_over():
        return
    connect()
    crew = _Crew(job, equip, limits, listener)
    try:
        while not job.is_over() and crew.waited <= job.longest_wait():
            crew.survey()
            crew.supply()
            crew.collect()
    finally:
        crew.dismiss()


class _Actor:
    """What runs on a node. `begin` keeps its signature in every version."""

    def begin(self, version: str, equipment: bytes) -> str:
        """Give this node's version. Another version's pickle is not even opened."""
        if version == fewest.__version__:
            equip, limits = cloudpickle.loads(equipment)
            self._do = equip(limits)
        return fewest.__version__

    def do(self, task: Any) -> Any:
        """Do one task."""
        return self._do(task)


@dataclass
class _Post(Generic[_Task]):
    """An actor, and the calls that it has yet to answer."""

    node: str
    name: str
    threads: int
    actor: Any
    greeting: Any | None
    tasks: dict[Any, _Task] = field(default_factory=dict)
    hired_at: float = field(default_factory=time.monotonic)

    def has_had_time_to_start(self) -> bool:
        return time.monotonic() - self.hired_at >= _START_SECONDS

    def is_queued(self) -> bool:
        return self.greeting is not None and self.has_had_time_to_start()

    def better_size(self, free: int, most: int) -> int | None:
        """The threads of an actor that is worth putting in its place, given its node's CPUs."""
        if self.is_queued():
            return free if 0 < free < self.threads else None
        # A successor loads the tables again, so it must have at least twice the threads.
        threads = min(self.threads + free, most)
        return threads if self.has_had_time_to_start() and threads >= 2 * self.threads else None


class _Crew(Generic[_Task]):
    def __init__(self, job: Job[_Task], equip: Equip, limits: Limits, listener: Listener) -> None:
        self._job = job
        self._equip = equip
        self._limits = limits
        self._listener = listener
        self._posts: dict[str, _Post[_Task]] = {}
        self._losses = Counter[str]()
        self._last_loss = ""
        self._next_survey = 0.0
        self._demand: Any | None = None
        self._waiting_since: float | None = None

    @property
    def waited(self) -> float:
        """The seconds for which there has been no CPU. A short wait does not count."""
        if self._waiting_since is None or self._demand is None:
            return 0.0
        return time.monotonic() - self._waiting_since

    def survey(self) -> None:
        """Fit the actors to the nodes. While there is no CPU for any, ask the cluster for one."""
        if (self._posts or self._demand) and time.monotonic() < self._next_survey:
            return
        self._next_survey = time.monotonic() + _SURVEY_SECONDS
        granted = None
        if self._demand and ray.wait([self._demand], timeout=0)[0]:
            granted, self._demand = granting_node(self._demand), None
            time.sleep(_REPORT_SECONDS)
        found = nodes()
        usable = [node for node in found if self._losses[node.key] < _MOST_LOSSES]
        if found and not usable:
            raise ClusterError(f"the cluster cannot do the work: {self._last_loss}")
        # Until the demand is met, it holds a CPU that the first actor should get.
        if self._demand is None:
            for node in usable:
                self._staff(node, node.key == granted)
        if all(post.is_queued() for post in self._posts.values()):
            self._wait(has_nodes=bool(usable))
        else:
            self._stop_waiting()

    def supply(self) -> None:
        """Give every actor its first task before any gets its second."""
        for held in range(_TASKS_PER_ACTOR):
            for post in self._posts.values():
                if post.greeting is None and len(post.tasks) == held:
                    task = self._job.take()
                    if task is None:
                        return
                    post.tasks[post.actor.do.remote(task)] = task

    def collect(self) -> None:
        """Wait a moment for replies."""
        calls = {
            call: post
            for post in self._posts.values()
            for call in ([post.greeting] if post.greeting else post.tasks)
        }
        if not calls:
            time.sleep(_WAKE_SECONDS)
            return
        ray.wait(list(calls), timeout=_WAKE_SECONDS)
        # A round costs more on a large cluster, so it takes every reply that is there.
        for call in ray.wait(list(calls), num_returns=len(calls), timeout=0)[0]:
            if calls[call].node in self._posts:
                self._receive(calls[call], call)

    def dismiss(self) -> None:
        """End all actors, which frees their CPUs and tables."""
        self._stop_waiting()
        for post in self._posts.values():
            ray.kill(post.actor)

    def _staff(self, node: Node, has_granted: bool) -> None:
        most = min(node.cpus, self._limits.get("threads") or node.cpus)
        # A node with a queue of short tasks never has a free CPU, but gives each asker a turn.
        free = max(node.free_cpus, int(has_granted))
        post = self._posts.get(node.key)
        threads = post.better_size(free, most) if post else min(free, most)
        if threads:
            if post:
                self._retire(post)
            self._posts[node.key] = self._hire(node, threads)

    def _wait(self, has_nodes: bool) -> None:
        if self._waiting_since is None:
            self._waiting_since = time.monotonic()
        seconds = time.monotonic() - self._waiting_since
        cause = "every CPU of the cluster is taken" if has_nodes else "no node has a CPU"
        if not has_nodes and seconds > _SCALING_SECONDS:
            loss = self._last_loss and f", since {self._last_loss}"
            raise ClusterError(f"the cluster cannot do the work: {cause}{loss}")
        if seconds > _QUIET_WAIT_SECONDS and self._demand is None:
            self._demand = demand_cpu()
            self._listener.note(f"{cause}; waiting for one, within the time limit")

    def _stop_waiting(self) -> None:
        if self._demand is not None:
            ray.cancel(self._demand)
        self._demand = self._waiting_since = None

    def _hire(self, node: Node, threads: int) -> _Post[_Task]:
        limits: Limits = {**self._limits, "threads": threads, "progress": None}
        place = NodeAffinitySchedulingStrategy(node.key, soft=False)
        actor: Any = (
            ray.remote(_Actor).options(num_cpus=threads, scheduling_strategy=place).remote()
        )
        greeting = actor.begin.remote(fewest.__version__, cloudpickle.dumps((self._equip, limits)))
        return _Post(node.key, node.name, threads, actor, greeting)

    def _retire(self, post: _Post[_Task]) -> None:
        del self._posts[post.node]
        ray.kill(post.actor)
        for task in post.tasks.values():
            self._job.release(task)

    def _receive(self, post: _Post[_Task], call: Any) -> None:
        try:
            reply = ray.get(call)
        except RayTaskError as error:
            raise error.cause from error
        except RayError as error:
            self._lose(post, error)
        else:
            self._accept(post, call, reply)

    def _accept(self, post: _Post[_Task], call: Any, reply: Any) -> None:
        if post.greeting is None:
            self._losses[post.node] = 0
            self._job.record(post.tasks.pop(call), reply)
        elif reply == fewest.__version__:
            post.greeting = None
        else:
            raise ClusterError(
                f"node {post.name} has fewest {reply}, but this is {fewest.__version__}; "
                "install the same version on every node"
            )

    def _lose(self, post: _Post[_Task], error: RayError) -> None:
        # It may only be out of reach, and must not keep the CPUs from its successor.
        self._retire(post)
        self._losses[post.node] += 1
        self._last_loss = f"node {post.name} lost its worker: {error}"
        if self._losses[post.node] == _MOST_LOSSES:
            self._listener.note(f"giving up on a node, because {self._last_loss}")

"""Keeps one actor on each node, and each actor supplied with the tasks of a job.

One actor uses all of its node's cores as threads, so that they share one copy of the tables. A task
counts only once its result has arrived. Whatever a lost actor held goes back to the job.
"""

from __future__ import annotations

import os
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

_Task = TypeVar("_Task")

# While one task runs, the next is already there, which hides the round trip.
_TASKS_PER_ACTOR = 2
_WAKE_SECONDS = 0.05
_SURVEY_SECONDS = 1.0
# A node is given up when this many of its actors in a row die before they finish any task.
_MOST_LOSSES = 3


class ClusterError(Error, RuntimeError):
    """A node has another version of `fewest`, or no node is left to work on."""


class Job(Protocol[_Task]):
    """Work that comes in independent tasks."""

    def is_over(self) -> bool:
        """Whether no further result is needed."""

    def take(self) -> _Task | None:
        """The next task, or none until a result comes."""

    def record(self, task: _Task, result: Any) -> None:
        """Count a task as done."""

    def release(self, task: _Task) -> None:
        """Take back a task whose result will never come."""


Equip = Callable[[Limits], Callable[[Any], Any]]
"""Runs once on each node, and gives the function that does a task under these limits."""


def spread(job: Job[Any], equip: Equip, limits: Limits, listener: Listener) -> None:
    """Run `job` to its end. Ray is not started for one that is over from the beginning."""
    if job.is_over():
        return
    _connect()
    crew = _Crew(job, equip, limits, listener)
    try:
        while not job.is_over():
            crew.survey()
            crew.supply()
            crew.collect()
    finally:
        crew.dismiss()


def _connect() -> None:
    if ray.is_initialized():
        return
    if address := os.environ.get("RAY_ADDRESS"):
        ray.init(address)
    else:
        ray.init("local", include_dashboard=False)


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
    actor: Any
    greeting: Any | None
    tasks: dict[Any, _Task] = field(default_factory=dict)


class _Crew(Generic[_Task]):
    def __init__(self, job: Job[_Task], equip: Equip, limits: Limits, listener: Listener) -> None:
        self._job = job
        self._equip = equip
        self._limits = limits
        self._listener = listener
        self._posts: dict[str, _Post[_Task]] = {}
        self._losses = Counter[str]()
        self._last_loss = "no node has a CPU"
        self._next_survey = 0.0

    def survey(self) -> None:
        """Put an actor on each node that has none, be it new or its actor dead."""
        if self._posts and time.monotonic() < self._next_survey:
            return
        self._next_survey = time.monotonic() + _SURVEY_SECONDS
        for node in ray.nodes():
            cpus = int(node["Resources"].get("CPU", 0)) if node["Alive"] else 0
            key = node["NodeID"]
            if cpus and key not in self._posts and self._losses[key] < _MOST_LOSSES:
                self._posts[key] = self._hire(key, f"{key[:8]} on {node['NodeName']}", cpus)
        if not self._posts:
            raise ClusterError(f"the cluster cannot do the work: {self._last_loss}")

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
        for post in self._posts.values():
            ray.kill(post.actor)

    def _hire(self, node: str, name: str, cpus: int) -> _Post[_Task]:
        threads = min(cpus, self._limits.get("threads") or cpus)
        limits: Limits = {**self._limits, "threads": threads, "progress": None}
        place = NodeAffinitySchedulingStrategy(node, soft=False)
        actor: Any = (
            ray.remote(_Actor).options(num_cpus=threads, scheduling_strategy=place).remote()
        )
        greeting = actor.begin.remote(fewest.__version__, cloudpickle.dumps((self._equip, limits)))
        return _Post(node, name, actor, greeting)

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
        del self._posts[post.node]
        # It may only be out of reach, and must not keep the CPUs from its successor.
        ray.kill(post.actor)
        for task in post.tasks.values():
            self._job.release(task)
        self._losses[post.node] += 1
        self._last_loss = f"node {post.name} lost its worker: {error}"
        if self._losses[post.node] == _MOST_LOSSES:
            self._listener.note(f"giving up on a node, because {self._last_loss}")

"""Joins a Ray cluster, and tells which CPUs its nodes have to spare."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import ray

# Despite its module, Ray marks this as a developer API. Nothing else tells what one node has free.
from ray._private.state import available_resources_per_node
from ray.exceptions import RayError
from ray.util.client import ray as client


@dataclass(frozen=True)
class Node:
    """A live node that has CPUs."""

    key: str
    name: str
    cpus: int
    free_cpus: int
    """As the node last reported, which may be a moment ago."""


def connect() -> None:
    """Join the cluster that `ray.init()` would, unless the caller has joined one."""
    if ray.is_initialized():
        return
    with _keeping_sigterm_handler():
        if address := os.environ.get("RAY_ADDRESS"):
            ray.init(address)
        else:
            ray.init(include_dashboard=False)


def nodes() -> list[Node]:
    """The nodes that could run a worker."""
    available = _available_resources()
    found = []
    for node in ray.nodes():
        key, cpus = node["NodeID"], int(node["Resources"].get("CPU", 0))
        if node["Alive"] and cpus:
            free = int(available.get(key, {}).get("CPU", 0))
            found.append(Node(key, f"{key[:8]} on {node['NodeName']}", cpus, free))
    return found


def demand_cpu() -> Any:
    """A brief task that needs a CPU on any node. An autoscaler starts a node for it.

    Unlike `request_resources`, it replaces no request of the user's and ends with the caller.
    """
    # A worker process that lived on would hold the CPU a while longer.
    task = ray.remote(num_cpus=1, max_calls=1)(lambda: ray.get_runtime_context().get_node_id())
    return task.remote()


def granting_node(demand: Any) -> str | None:
    """The key of the node that has met a demand, unless the task was lost."""
    try:
        return str(ray.get(demand))
    except RayError:
        return None


def _available_resources() -> Any:
    if not client.is_connected():
        return available_resources_per_node()
    # A `ray://` connection does not carry this question, so a task asks it in the cluster.
    return ray.get(ray.remote(num_cpus=0)(lambda: available_resources_per_node()).remote())


@contextmanager
def _keeping_sigterm_handler() -> Iterator[None]:
    """`ray.init` installs a handler of its own, if it runs on the main thread."""
    handler = signal.getsignal(signal.SIGTERM)
    try:
        yield
    finally:
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, handler)

"""Real Ray nodes on 127.0.0.1, which start only where there is no other network."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from unittest import mock

import ray
from ray.cluster_utils import Cluster

SMALLEST_STORE = 80 * 2**20


def require_isolation() -> None:
    """Ray asks for cloud metadata whatever its settings, so it must have nowhere to ask."""
    interfaces = [name for _, name in socket.if_nameindex()]
    if interfaces != ["lo"]:
        raise RuntimeError(f"refusing to start Ray beside {interfaces}; use .ci/isolated")


def add_node(cluster: Cluster, cores: int = 1, **environment: str) -> object:
    """A node whose workers have these variables."""
    require_isolation()
    with mock.patch.dict(os.environ, environment):
        return cluster.add_node(
            num_cpus=cores,
            num_gpus=0,
            object_store_memory=SMALLEST_STORE,
            node_ip_address="127.0.0.1",
            include_dashboard=False,
        )


@contextmanager
def local_cluster(*cores: int) -> Iterator[Cluster]:
    """A cluster that `RAY_ADDRESS` names, with these cores on each node. The first is its head."""
    require_isolation()
    cluster = Cluster()
    try:
        for count in cores:
            add_node(cluster, count)
        with mock.patch.dict(os.environ, RAY_ADDRESS=cluster.address):
            yield cluster
    finally:
        ray.shutdown()
        cluster.shutdown()

"""Spreads a batch, or the pieces of one proof, over a Ray cluster. It needs the extra `ray`.

A call uses the cluster that `ray.init` has joined, or else the one at `RAY_ADDRESS`, or else the
one that `ray start` made here, or else it starts Ray on this machine. It takes all the free CPUs
of each node until it ends.
"""

from importlib.util import find_spec

if find_spec("ray") is None:
    raise ModuleNotFoundError("fewest.ray needs Ray: pip install 'fewest[ray]'", name="ray")

from fewest.ray._batch import distances
from fewest.ray._cluster import ClusterError
from fewest.ray._proof import solve

__all__ = ["ClusterError", "distances", "solve"]

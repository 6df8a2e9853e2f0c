"""Which devices are linked, and the live networks that they form."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import networkx as nx

from engine.space.grids import Grid
from engine.space.units import TOUCH, Cell

Cable = tuple[str, str]


@dataclass(frozen=True)
class NetworkNode:
    """A device that is switched on, at its current position."""

    id: str
    cells: tuple[Cell, ...]
    range: float
    """0 if it has no wireless, or is jammed."""
    ds: int
    networks: tuple[str, ...]
    guest_of: tuple[str, ...] = ()
    """The networks that it has broken into."""
    height: float = 0.0
    """That of its carrier's feet, or of the floor that it is on: see `Layout.base`."""


@dataclass(frozen=True)
class Network:
    """A connected group of two or more devices. Each edge has the attributes `cable` and `length`."""

    name: str
    graph: "nx.Graph[str]"
    members: tuple[NetworkNode, ...]

    def __contains__(self, id: str) -> bool:
        return id in self.graph

    @property
    def weakest(self) -> NetworkNode:
        return min(self.members, key=lambda node: node.ds)

    def chain(self, start: str, end: str) -> tuple[str, ...]:
        """The path from one device to another through the fewest others."""
        return tuple(nx.shortest_path(self.graph, start, end))

    @property
    def backbone(self) -> list[tuple[str, str]]:
        """Enough links to join every member: all the cables, and the shortest wireless hops."""
        tree = nx.minimum_spanning_edges(self.graph, weight="length", data=False)
        cables = [ends for ends in self.graph.edges if self.graph.edges[ends]["cable"]]
        return list(dict.fromkeys([*cables, *tree]))


@dataclass(frozen=True)
class Mesh:
    """All the live networks on a map."""

    networks: tuple[Network, ...]

    def of(self, id: str) -> list[Network]:
        return [network for network in self.networks if id in network]

    def chain(self, starts: Iterable[str], ends: Iterable[str]) -> tuple[str, ...]:
        """The shortest chain within one live network from some devices to others; empty if there is none."""
        goals = list(ends)
        chains = (
            network.chain(start, end)
            for start in starts
            for network in self.of(start)
            for end in goals
            if end in network
        )
        return min(chains, key=len, default=())


@lru_cache(256)
def mesh_from(grid: Grid, nodes: tuple[NetworkNode, ...], cables: tuple[Cable, ...]) -> Mesh:
    names = dict.fromkeys(name for node in nodes for name in (*node.networks, *node.guest_of))
    return Mesh(tuple(network for name in names for network in _live_networks(grid, name, nodes, cables)))


def _live_networks(
    grid: Grid, name: str, nodes: tuple[NetworkNode, ...], cables: tuple[Cable, ...]
) -> Iterator[Network]:
    listed = [node for node in nodes if name in (*node.networks, *node.guest_of)]
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(node.id for node in listed)
    wireless = [node for node in listed if node.range]
    for first, second in combinations(wireless, 2):
        gap = grid.gap(first.cells, second.cells, second.height - first.height)
        if gap <= max(first.range, second.range) + TOUCH:
            graph.add_edge(first.id, second.id, cable=False, length=gap)
    graph.add_edges_from((pair for pair in cables if all(id in graph for id in pair)), cable=True, length=-1)
    for group in nx.connected_components(graph):
        members = tuple(node for node in listed if node.id in group)
        # Intruders cannot keep a network alive among themselves.
        if len(members) > 1 and any(name in node.networks for node in members):
            # Not a subgraph view, whose order would follow the set's and differ from run to run.
            part = graph.copy()
            part.remove_nodes_from(node.id for node in listed if node.id not in group)
            yield Network(name, part, members)

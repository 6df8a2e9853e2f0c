"""Choosing which faint lines are walls, by what they join.

A faint line that closes a room is probably a wall. One that leads nowhere, or stands alone, is probably not.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import networkx as nx

from engine.editing.tracing.lines import Line, merged, points_of
from engine.space.units import Point

_CLOSING = 0.75
"""The strength that is enough for a line that is joined at both ends."""
_ROOM = 0.8
"""The same for a room that stands alone, with a wall of at least this length."""
_SMALLEST_ROOM = 12
_STRONGEST = 2.0
_BEND = 0.1
_LINK = 0.2
_GROUP = 1.3
"""What each segment, each line between junctions, and each separate group must gain to be kept."""

_Edge = tuple[Point, Point]


def pruned(lines: Sequence[Line], strength: Callable[[Point, Point], float]) -> list[Line]:
    """The lines must meet only at their ends. A segment with a strength of 1 is just worth keeping."""
    network = _Network()
    for line in lines:
        for edge in pairwise(points_of(line)):
            network.graph.add_edge(*edge, strength=min(strength(*edge), _STRONGEST))
    network.drop_faint_branches()
    for _ in range(3):
        network.drop_faint_links()
        network.drop_faint_branches()
    network.drop_faint_groups()
    return network.lines()


class _Network:
    def __init__(self) -> None:
        self.graph: nx.Graph[Point] = nx.Graph()

    def lines(self) -> list[Line]:
        return merged(map(Line, self.graph.edges))

    def drop_faint_branches(self) -> None:
        """Work inwards from the loose ends. Cut a segment if it and all that lies beyond it gain nothing."""
        graph = self.graph
        groups = (sorted(group) for group in nx.connected_components(graph) if len(group) > 1)
        roots = {max(graph.edges(group), key=lambda edge: self._gain([edge]))[0] for group in groups}
        rest, beyond = graph.copy(), dict.fromkeys(graph, 0.0)
        leaves = [node for node in rest if len(rest[node]) == 1]
        for leaf in leaves:
            if leaf in rest and leaf not in roots and len(rest[leaf]) == 1:
                (inner,) = rest[leaf]
                rest.remove_node(leaf)
                leaves.append(inner)
                if (gain := beyond[leaf] + self._gain([(leaf, inner)])) > 0:
                    beyond[inner] += gain
                else:
                    graph.remove_edge(leaf, inner)

    def drop_faint_links(self) -> None:
        """Cut the lines between junctions that are too faint even to close a room: one at each junction."""
        links = [(list(pairwise(points_of(line))), line.length) for line in self.lines() if line.length > 0.5]
        changed = set[Point]()
        for edges, _ in sorted(links, key=lambda link: self._gain(link[0]) / link[1]):
            ends = {edges[0][0], edges[-1][1]}
            is_link = changed.isdisjoint(ends) and all(len(self.graph[end]) > 2 for end in ends)
            if is_link and self._gain(edges) < 0 and self._gain(edges, _CLOSING) < _LINK:
                self.graph.remove_edges_from(edges)
                changed |= ends

    def drop_faint_groups(self) -> None:
        for group in list(nx.connected_components(self.graph)):
            edges = self.graph.edges(group)
            is_room = len(edges) >= len(group) and sum(math.dist(*edge) for edge in edges) > _SMALLEST_ROOM
            if math.fsum(max(self._gain([edge], _ROOM if is_room else 1), 0) for edge in edges) < _GROUP:
                self.graph.remove_nodes_from(group)

    def _gain(self, edges: Iterable[_Edge], needed: float = 1) -> float:
        gains = (math.dist(*edge) * (self.graph.edges[edge]["strength"] - needed) - _BEND for edge in edges)
        return math.fsum(gains)

"""A rooted tree over documents: from a linkage, from the splits that many trees share, and as Newick."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from textkin.core.arrays import Array


@dataclass(frozen=True)
class Hierarchy:
    """The first nodes are the documents. A linkage has heights, and a consensus has supports."""

    children: list[list[int]]
    root: int
    heights: Array | None = None
    supports: dict[int, float] | None = None

    @classmethod
    def of_linkage(cls, linkage: Array) -> Hierarchy:
        leaves = len(linkage) + 1
        children = [[] for _ in range(leaves)] + linkage[:, :2].astype(int).tolist()
        return cls(children, len(children) - 1, np.append(np.zeros(leaves), linkage[:, 2]))

    def top_down(self, start: int | None = None) -> list[int]:
        """Each node before its children, and the leaves from left to right. A deep tree needs no recursion."""
        order, pending = [], [self.root if start is None else start]
        while pending:
            order.append(pending.pop())
            pending += reversed(self.children[order[-1]])
        return order

    def leaves(self, start: int | None = None) -> list[int]:
        return [node for node in self.top_down(start) if not self.children[node]]

    def splits(self) -> set[int]:
        """Each inner branch of the unrooted tree, as the bits of the side that lacks document 0."""
        below: dict[int, int] = {}
        for node in reversed(self.top_down()):
            below[node] = sum(below[child] for child in self.children[node]) or 1 << node
        everything = below[self.root]
        sides = {bits ^ everything if bits & 1 else bits for bits in below.values()}
        return {bits for bits in sides if 1 < bits.bit_count() < everything.bit_count() - 1}

    def newick(self, ids: list[Any]) -> str:
        """Branch lengths are differences of height. A consensus has its supports as node labels."""
        parts: list[str] = []
        pending: list[tuple[int, int] | str] = [(self.root, self.root)]
        while pending:
            step = pending.pop()
            if isinstance(step, str):
                parts.append(step)
                continue
            node, parent = step
            length = (
                "" if self.heights is None or node == parent else f":{self.heights[parent] - self.heights[node]:.12g}"
            )
            if not self.children[node]:
                parts.append(_quoted(str(ids[node])) + length)
                continue
            support = f"{self.supports[node]:.4g}" if self.supports and node in self.supports else ""
            inside = [step for child in self.children[node] for step in (",", (child, node))][1:]
            pending += reversed(["(", *inside, f"){support}{length}"])
        return "".join(parts) + ";"


def consensus(trees: Iterable[Hierarchy], leaves: int, strength: float) -> Hierarchy:
    """The splits found in more than `strength` of the trees (at 1, in all), rooted at the most central node."""
    votes: Counter[int] = Counter()
    total = 0
    for total, tree in enumerate(trees, 1):  # noqa: B007
        votes.update(tree.splits())
    kept = [bits for bits, count in votes.items() if count > strength * total or count == total]
    # From the largest split down, each hangs below the smallest that holds it.
    parent, sizes, supports = np.full(leaves + len(kept) + 1, leaves), {leaves: leaves}, {}
    for node, bits in enumerate(sorted(kept, key=lambda bits: (-bits.bit_count(), bits)), leaves + 1):
        members = np.flatnonzero(
            np.unpackbits(np.frombuffer(bits.to_bytes(leaves // 8 + 1, "little"), np.uint8), bitorder="little")
        )
        parent[node], parent[members] = parent[members[0]], node
        sizes[node], supports[node] = len(members), votes[bits] / total
    root = min((node for node in sizes if sizes[node] > leaves / 2), key=sizes.__getitem__)
    path = [root]
    while path[-1] != leaves:
        path.append(int(parent[path[-1]]))
    for upper, lower in zip(path[:0:-1], path[-2::-1], strict=True):  # turn the branches above the new root round
        parent[upper], supports[upper] = lower, supports.pop(lower)
    children: list[list[int]] = [[] for _ in parent]
    for node, above in enumerate(parent.tolist()):
        if node != root:
            children[above].append(node)
    return Hierarchy(children, root, supports=supports)


def _quoted(name: str) -> str:
    name = " ".join(name.split())
    return name if re.fullmatch(r"[\w./#-]+", name) else "'" + name.replace("'", "''") + "'"

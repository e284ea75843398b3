"""Deal works into folds, and choose among many fairly."""

import numpy as np
from scipy import sparse

from textkin.core.arrays import Array, Matrix, evenly


def folds(labels: Array, works: Array, count: int, seed: int) -> Array:
    """Each row's fold. A work stays whole, and each label's works are dealt round the folds."""
    _, firsts, which = np.unique(works, return_index=True, return_inverse=True)
    in_order = np.argsort(firsts)  # that of the rows, which go by id
    shuffled = np.random.default_rng(seed).permutation(in_order)
    dealt = shuffled[np.argsort(labels[firsts[shuffled]], kind="stable")]
    return (np.argsort(dealt) % count)[which]


def members(groups: Array) -> list[Array]:
    """The places of each group's members, for the groups in rising order."""
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else []


def fair_sample(groups: Array, room: int) -> Array:
    """The places of at most `room` members: small groups whole, and of the others equally many, evenly spaced."""
    each = members(groups)
    if len(each) >= room:
        return np.sort(evenly(np.array([own[0] for own in each]), room))
    sizes = np.array([len(own) for own in each])
    quota = max(size for size in range(1, min(sizes.max(), room) + 1) if np.minimum(sizes, size).sum() <= room)
    return np.sort(np.concatenate([evenly(own, quota) for own in each]))


def averager(groups: list[Array], width: int) -> Matrix:
    """Times a matrix of `width` rows, this gives the mean of each group of them."""
    sizes = np.array([len(own) for own in groups])
    shares = np.repeat(1 / np.maximum(sizes, 1), sizes).astype(np.float32)
    places = np.concatenate(groups).astype(np.int32)
    return sparse.csr_array((shares, places, np.append(0, sizes.cumsum()).astype(np.int32)), (len(groups), width))

"""A group's centroid: the mean of its members' weights."""

import numpy as np
from scipy import sparse

from textkin.core.arrays import Matrix
from textkin.exploring.labels import Labels
from textkin.measuring.measure import Measure
from textkin.measuring.steps import Rows
from textkin.weighting.space import Space


def membership(labels: Labels) -> Matrix:
    """Groups × documents, with a 1 for each member."""
    rows = np.flatnonzero(labels.codes >= 0).astype(np.int32)
    cells = (labels.codes[rows].astype(np.int32), rows)
    return sparse.csr_array((np.ones(len(rows)), cells), (len(labels.names), len(labels.codes)))


def means(matrix: Matrix, labels: Labels) -> Matrix:
    return sparse.csr_array(membership(labels) / labels.sizes[:, None]) @ matrix


def centroid_rows(space: Space, measure: Measure, labels: Labels) -> Rows:
    return measure.place(means(space.matrix, labels))

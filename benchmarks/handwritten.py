"""Each hand-written numerical part beside its strongest peers. Usage: python benchmarks/handwritten.py [JOB ...]

A part has to be twice as fast as a library at equal precision, so each table is followed by both sides' precision.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from unittest.mock import patch

import numpy as np
import openTSNE
import pandas as pd
import rustworkx
from harness import compare, corpus, run
from openTSNE.affinity import PrecomputedAffinities
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh, svds
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn.manifold import TSNE
from sklearn.preprocessing import normalize

import textkin as tk
from textkin.charts.layout import force_layout
from textkin.core import panels as own_panels
from textkin.core.blocks import serial_blas, slices, usable_cores
from textkin.core.eigen import singular_vectors
from textkin.core.jit import summing_kernel
from textkin.exploring import tsne as own_tsne
from textkin.measuring.measure import parts
from textkin.measuring.search import nearest
from textkin.measuring.tiles import HEIGHT

ARPACK_TOLERANCE = 1e-2  # three times this leaves errors of 1% in the largest job
PERPLEXITY = 30
WIDE_LANES = 256  # the width at which the plain kernel is fastest


@cache
def all_passages():
    return tk.count(corpus("english-novels"), chunk=250)


def passages(count, **settings):
    return tk.weigh(all_passages().take(np.arange(count)), **settings)


def news():
    return tk.weigh(corpus("c50") / "train")


def compare_results(title, ours, peers, quality):
    """Time the jobs, and then print `quality` of what each returned."""
    results = {}

    def keeping(name, job):
        return lambda: results.update({name: job()})

    compare(title, keeping("textkin", ours), {name: keeping(name, job) for name, job in peers.items()})
    for name, result in results.items():
        print(f"  {name}: {quality(result)}", flush=True)


def lanczos(matrix, count):
    values, right_vectors = singular_vectors(matrix, count, 0, None)
    right_vectors(count)
    return values


def arpack(matrix, count):
    """With the help that our solver has: float32, and products on every core."""
    single, cores = matrix.astype(np.float32), usable_cores()
    slabs = [single[:, first::cores] for first in range(cores)]
    with serial_blas(), ThreadPoolExecutor(cores) as pool:

        def apply(vector):
            return sum(pool.map(lambda slab: slab @ (slab.T @ vector), slabs))

        gram = LinearOperator((matrix.shape[0],) * 2, apply, dtype=np.float32)
        start = np.random.default_rng(0).normal(size=matrix.shape[0]).astype(np.float32)
        squares, vectors = eigsh(gram, count, which="LA", tol=ARPACK_TOLERANCE, v0=start)
    matrix.T @ vectors  # the right vectors, which LSA needs
    return np.sqrt(squares[::-1])


def largest_error(exact, values):
    return f"largest error of a singular value {np.abs(values / exact - 1).max():.0e}"


def eigensolver():
    # ARPACK is SciPy's fastest here: PROPACK and the randomized solver take longer to be as precise.
    for size, count in [(10_000, 20), (10_000, 200), (50_000, 200)]:
        matrix = passages(size).matrix
        exact = svds(matrix, count, solver="propack", return_singular_vectors=False, rng=0)[::-1]
        compare_results(
            f"Eigensolver, {size:,} passages, {count} dimensions",
            partial(lanczos, matrix, count),
            {"ARPACK, float32, threads": partial(arpack, matrix, count)},
            partial(largest_error, exact),
        )


@summing_kernel
def plain_times_panels(rows, panels, out):
    """The same sums without LLVM. Taking four terms at a time saves most of the trips to memory."""
    edges, terms, values = rows
    for number in range(len(panels)):
        panel = panels[number]
        for i in range(len(out)):
            sums = out[i, number * WIDE_LANES : (number + 1) * WIDE_LANES]
            for lane in range(WIDE_LANES):
                sums[lane] = 0
            rest = edges[i + 1] - (edges[i + 1] - edges[i]) % 4
            for k in range(edges[i], rest, 4):
                a, b = np.uint32(terms[k]), np.uint32(terms[k + 1])
                c, d = np.uint32(terms[k + 2]), np.uint32(terms[k + 3])
                w, x, y, z = values[k], values[k + 1], values[k + 2], values[k + 3]
                for lane in range(WIDE_LANES):
                    sums[lane] += w * panel[a, lane] + x * panel[b, lane] + y * panel[c, lane] + z * panel[d, lane]
            for k in range(rest, edges[i + 1]):
                a, w = np.uint32(terms[k]), values[k]
                for lane in range(WIDE_LANES):
                    sums[lane] += w * panel[a, lane]


def panels():
    rows = normalize(passages(15_000, weight="tfidf").matrix)
    is_common = np.bincount(rows.indices) > rows.shape[0] / 28  # the columns that a search puts in panels
    common = sparse.csr_array(rows[:, np.flatnonzero(is_common)], dtype=np.float32)
    strip, tiles = common[:1024], slices(common.shape[0], HEIGHT)[:-1]
    with_plain_kernel = patch.multiple(own_panels, LANES=WIDE_LANES, times_panels=plain_times_panels)
    narrow = own_panels.negated_panels(strip)
    with with_plain_kernel:
        wide = own_panels.negated_panels(strip)
    columns = np.ascontiguousarray(-strip.toarray().T)
    dense_tiles, sparse_tiles = [common[tile].toarray() for tile in tiles], [common[tile] for tile in tiles]
    exact = dense_tiles[-1].astype(np.float64) @ columns

    def by_kernel(kernel, panels):
        out = np.empty(exact.shape, np.float32)
        for tile in tiles:
            kernel(parts(common, tile), panels, out)
        return out

    def by_library(tiles):
        with serial_blas():
            for tile in tiles:
                out = tile @ columns
        return out

    by_kernel(plain_times_panels, wide)  # compiles
    compare_results(
        "Panels, 15,000 × 1,024 passages, one thread",
        partial(by_kernel, own_panels.times_panels, narrow),
        {
            "SciPy, sparse × dense": partial(by_library, sparse_tiles),
            "BLAS": partial(by_library, dense_tiles),
            "A plain Numba kernel": partial(by_kernel, plain_times_panels, wide),
        },
        lambda found: f"largest error {np.abs(found - exact).max():.0e}",
    )
    search = partial(tk.neighbors, rows, k=10, metric="cosine")
    compare("Panels, in a top-10 of 15,000 passages", search, {"A plain Numba kernel": with_plain_kernel(search)})


def map_quality(graph, neighbors, points):
    """t-SNE's own loss, and how many of each text's ten nearest are so on the map."""
    edges = graph.tocoo()
    squares = np.square(points[edges.row] - points[edges.col]).sum(axis=1)
    nearness = (1 / (1 + cdist(points[rows], points, "sqeuclidean")) for rows in slices(len(points), 500))
    total = sum(block.sum() for block in nearness) - len(points)
    divergence = edges.data @ np.log(edges.data * (1 + squares) * total)
    shown = KDTree(points).query(points, 11)[1][:, 1:]
    kept = (shown[:, :, None] == neighbors[:, None, :10]).any(axis=2).mean()
    return f"KL divergence {divergence:.3f}, neighbors kept {kept:.3f}"


def open_tsne(graph, start, method):
    steps = {"early_exaggeration_iter": own_tsne.EARLY_STEPS, "n_iter": own_tsne.STEPS - own_tsne.EARLY_STEPS}
    solver = openTSNE.TSNE(negative_gradient_method=method, n_jobs=usable_cores(), random_state=0, **steps)
    affinities = PrecomputedAffinities(sparse.csr_matrix(graph), normalize=False)
    return np.array(solver.fit(affinities=affinities, initialization=start))


def scikit_learn_tsne(found, distances, start):
    # scikit-learn expects each text among its own neighbors.
    found = np.column_stack([np.arange(len(found)), found])
    distances = np.pad(distances, [(0, 0), (1, 0)])
    size, k = found.shape
    graph = sparse.csr_matrix((distances.ravel(), found.ravel(), np.arange(size + 1) * k), (size, size))
    return TSNE(perplexity=PERPLEXITY, metric="precomputed", init=start, max_iter=own_tsne.STEPS).fit_transform(graph)


def tsne():
    """Every side gets the same neighbors, start and number of steps. openTSNE takes its faster method."""
    for space, method in [(news(), "bh"), (passages(10_000), "fft"), (passages(30_000), "fft")]:
        rows = np.arange(len(space))
        found, distances = nearest(space.measure, space.measure.rows, space.by_id, 3 * PERPLEXITY + 1, (rows, rows))
        graph = own_tsne.affinities(found, distances, PERPLEXITY)
        start = tk.map(space, "pca").table[["x", "y"]].to_numpy()
        start = np.ascontiguousarray(start * (1e-4 / start[:, 0].std()))
        peers = {f"openTSNE, {method}": partial(open_tsne, graph, start, method)}
        if len(space) <= 10_000:
            peers["scikit-learn"] = partial(scikit_learn_tsne, found, distances, start)
        ours = partial(own_tsne.embed, graph, start, None)
        compare_results(f"t-SNE, {len(space):,} texts", ours, peers, partial(map_quality, graph, found))


def spring_layout(size, left, right, weights, steps):
    graph = rustworkx.PyGraph()
    graph.add_nodes_from(range(size))
    graph.add_edges_from(list(zip(left.tolist(), right.tolist(), weights.tolist(), strict=True)))
    places = rustworkx.spring_layout(graph, weight_fn=float, num_iter=steps, seed=0)
    return np.array([places[node] for node in range(size)])


def layout_quality(left, right, points):
    """A node with d links should have them as its d nearest on the page."""
    linked = np.zeros((len(points),) * 2, bool)
    linked[left, right] = linked[right, left] = True
    ranks = cdist(points, points).argsort(axis=1).argsort(axis=1)
    return f"links among the nearest {(ranks <= linked.sum(axis=1, keepdims=True))[linked].mean():.3f}"


def layout():
    # NetworkX and igraph take longer than rustworkx to lay a large network out as well.
    for source, steps in [(corpus("english-novels"), 500), (news(), 100)]:
        network = tk.network(source)
        ids, edges = pd.Index(network.nodes["Id"]), network.table
        left, right = ids.get_indexer(edges["Source"]), ids.get_indexer(edges["Target"])
        graph = len(ids), left, right, edges["Weight"].to_numpy() / edges["Weight"].max()
        compare_results(
            f"Force layout, {len(ids):,} nodes",
            partial(force_layout, *graph, seed=0),
            {f"rustworkx, {count} steps": partial(spring_layout, *graph, count) for count in (steps // 2, steps)},
            partial(layout_quality, left, right),
        )


if __name__ == "__main__":
    run([eigensolver, panels, tsne, layout])

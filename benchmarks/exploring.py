"""The LSA and map table of docs/benchmarks.md. Usage: python benchmarks/exploring.py [JOB ...]"""

import numpy as np
from harness import compare, corpus, run
from sklearn.decomposition import KernelPCA, TruncatedSVD
from sklearn.manifold import TSNE, trustworthiness
from sklearn.metrics import pairwise_distances

import textkin as tk

COUNTS = tk.count(corpus("english-novels"), chunk=250).take(np.arange(10_000))
WEIGHTS = tk.weigh(COUNTS).matrix
PLAIN = {"weight": "tfidf-shared"}  # under a cosine that the peer has too


def lsa():
    for size in (20, 100, 300):
        solvers = {name: TruncatedSVD(size, algorithm=name, random_state=0) for name in ("randomized", "arpack")}
        peers = {f"TruncatedSVD, {name}": lambda s=solver: s.fit_transform(WEIGHTS) for name, solver in solvers.items()}
        compare(f"LSA, 10,000 passages, {size} dimensions", lambda n=size: tk.weigh(COUNTS, lsa=n), peers)
        own, exact = tk.weigh(COUNTS, lsa=size).encoder.reduction.singular_values, solvers["arpack"].singular_values_
        errors = [np.abs(values / exact - 1).max() for values in (own, solvers["randomized"].singular_values_)]
        print(f"Largest error of a singular value: textkin {errors[0]:.1e}, randomized {errors[1]:.1e}")


def mds():
    weights = tk.weigh(COUNTS, **PLAIN).matrix

    def peer():
        # The same map as ClassicalMDS gives, by scikit-learn's fastest route to it.
        kernel = -0.5 * pairwise_distances(weights, metric="cosine") ** 2
        return KernelPCA(2, kernel="precomputed", eigen_solver="arpack").fit_transform(kernel)

    compare("Classical MDS, 10,000 passages", lambda: tk.map(COUNTS, **PLAIN), {"KernelPCA, ARPACK": peer})
    points = tk.map(COUNTS, **PLAIN).table[["x", "y"]].to_numpy()
    print(f"Largest difference of a coordinate: {np.abs(np.abs(points) - np.abs(peer())).max():.1e}")


def tsne():
    space = tk.weigh(corpus("c50") / "train")
    distances, peer = tk.distances(space).to_numpy(), TSNE(metric="precomputed", init="random", random_state=0)
    compare("t-SNE, 2,500 news stories", lambda: tk.map(space, "tsne"), {"TSNE": lambda: peer.fit(distances)})
    maps = tk.map(space, "tsne").table[["x", "y"]], peer.embedding_
    print(
        "Trustworthiness: textkin {:.3f}, TSNE {:.3f}".format(
            *(trustworthiness(distances, each, metric="precomputed") for each in maps)
        )
    )


if __name__ == "__main__":
    run([lsa, mds, tsne])

"""Approximate nearest neighbours in about linear time, by random projection trees (Dasgupta and Freund, 2008)."""

from collections.abc import Iterator

import numpy as np

_LEAF = 1500  # vectors, which are all compared with each other
_TREES = 4


def nearest_pairs(vectors: np.ndarray, groups: np.ndarray, asking: np.ndarray, count: int) -> np.ndarray:
    """Pairs (P, 2) of a row that is `asking` and one of its `count` nearest in other `groups`, the nearest first."""
    random = np.random.default_rng(0)
    pairs = [np.zeros((0, 2), int)]
    cosines = [np.zeros(0)]
    for _ in range(_TREES if len(vectors) > _LEAF else 1):
        for leaf in _leaves(vectors, np.arange(len(vectors)), random):
            rows = leaf[asking[leaf]]
            table = vectors[rows] @ vectors[leaf].T
            table[groups[rows, None] == groups[leaf]] = -np.inf
            for _ in range(count):
                best = np.arange(len(rows)), table.argmax(1)
                found = table[best] > -np.inf
                pairs.append(np.stack([rows, leaf[best[1]]], axis=1)[found])
                cosines.append(table[best][found])
                table[best] = -np.inf
    distinct, places = np.unique(np.concatenate(pairs), axis=0, return_index=True)
    return distinct[np.argsort(-np.concatenate(cosines)[places], kind="stable")]


def _leaves(vectors: np.ndarray, rows: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Halve `rows` along the line between two of them, until each part is small."""
    if len(rows) <= _LEAF:
        yield rows
        return
    start, end = vectors[random.choice(rows, 2, replace=False)]
    order = np.argsort(vectors[rows] @ (end - start), kind="stable")
    for half in np.array_split(rows[order], 2):
        yield from _leaves(vectors, half, random)

"""Nearest screenshots by cosine, with faiss."""

import faiss
import numpy as np
from numpy.typing import NDArray

from screenatlas.base.elements import Floats


def nearest(vectors: Floats, queries: Floats, count: int) -> tuple[NDArray[np.int64], Floats]:
    """For each query, the rows of the nearest unit vectors and their cosines, best first. The search is exact."""
    count = min(count, len(vectors))
    if not count:
        return np.zeros((len(queries), 0), np.int64), np.zeros((len(queries), 0), np.float32)
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(np.ascontiguousarray(vectors, np.float32))
    scores, rows = index.search(np.ascontiguousarray(queries, np.float32), count)
    return rows, scores.clip(-1, 1)

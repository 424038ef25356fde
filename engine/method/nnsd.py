"""Nearest-neighbour spacing distributions: a word that matters comes in clusters."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def positions(stream: Iterable[str]) -> dict[str, list[int]]:
    """Where each term occurs."""
    found = defaultdict(list)
    for position, term in enumerate(stream):
        found[term].append(position)
    return dict(found)


def spacings(places: ArrayLike, length: float | None = None) -> Floats:
    """The gaps between sorted places.

    Given the text's `length`, the gap from the last place round to the first counts too. Without
    it, a word confined to one passage would look as evenly spread as one found everywhere.
    """
    ordered = np.sort(np.asarray(places, dtype=float))
    return np.diff(ordered) if length is None else np.diff(ordered, append=ordered[0] + length)


def rho(gaps: Floats) -> float:
    """Standard deviation over mean: near 1 for words placed at random, above it for clustered ones."""
    return float(gaps.std() / gaps.mean()) if gaps.size and gaps.any() else 0.0


def clustering(gaps: Floats) -> float:
    """Rho over what chance gives for so few gaps, so that 1 means random at any count.

    The expected value is from Carpena et al., Phys. Rev. E 79, 035102 (2009).
    """
    count = gaps.size
    return rho(gaps) * (2 * count + 2) / (2 * count - 1) if count > 1 else 1.0

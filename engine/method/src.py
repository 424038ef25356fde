"""Sparse representation classification: code a query over atoms, then see whose atoms rebuild it best."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog, nnls

from engine.method.nnsd import Floats


def l1_code(atoms: Floats, query: Floats) -> Floats:
    """Minimise |code|_1 where atoms @ code + error = query, as a linear programme.

    atoms: (terms, atoms); query: (terms,); returns (atoms,). The paper has no error term, but its
    equation has no solution once there are more terms than atoms. Here the error is the part of the
    query that no mix of atoms can rebuild, so it is zero whenever the paper's equation can be solved.
    """
    gram = atoms.T @ atoms
    solution = linprog(np.ones(2 * len(gram)), A_eq=np.hstack([gram, -gram]), b_eq=atoms.T @ query).x
    positive, negative = np.split(solution, 2)
    return np.asarray(positive - negative)


def non_negative_code(atoms: Floats, query: Floats, ridge: float) -> Floats:
    """Minimise |atoms @ code - query|^2 + ridge |code|^2 with code >= 0, which makes the code sparse.

    atoms: (terms, atoms); query: (terms,); returns (atoms,). The ridge shares weight between
    atoms that fit alike, where plain least squares would pick one of them by chance.
    """
    count = atoms.shape[1]
    # The same minimum from a square system, which is much smaller than the vocabulary.
    lower = np.linalg.cholesky(atoms.T @ atoms + ridge * np.eye(count))
    return np.asarray(nnls(lower.T, np.linalg.solve(lower, atoms.T @ query), maxiter=50 * count)[0])


def residuals(atoms: Floats, code: Floats, query: Floats, classes: NDArray[np.intp], count: int) -> Floats:
    """|query - what each class's own atoms rebuild|.

    classes: (atoms,), each below `count`; returns (count,).
    """
    present, columns = np.unique(classes, return_inverse=True)
    own = np.zeros((len(code), len(present)))
    own[np.arange(len(code)), columns] = code
    found = np.full(count, np.linalg.norm(query))
    found[present] = np.linalg.norm(query[:, None] - atoms @ own, axis=0)
    return found

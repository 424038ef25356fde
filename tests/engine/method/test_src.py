import numpy as np
import pytest
from scipy.linalg import null_space
from sklearn.linear_model import Ridge

from engine.method import src

SEEDS = range(8)


def unit_atoms(random, terms, count):
    atoms = random.normal(size=(terms, count))
    return atoms / np.linalg.norm(atoms, axis=0)


def planted(random, count, used=3):
    code = np.zeros(count)
    code[random.choice(count, used, replace=False)] = random.uniform(1, 2, used)
    return code


@pytest.mark.parametrize("seed", SEEDS)
def test_a_planted_sparse_code_is_recovered_exactly(seed):
    random = np.random.default_rng(seed)
    atoms, code = unit_atoms(random, 40, 90), planted(random, 90) * random.choice([-1, 1], 90)
    np.testing.assert_allclose(src.l1_code(atoms, atoms @ code), code, atol=1e-7)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_error_term_absorbs_what_no_atom_can_rebuild(seed):
    random = np.random.default_rng(seed)
    atoms, code = unit_atoms(random, 70, 4), planted(random, 4, used=1)
    query = atoms @ code + null_space(atoms.T) @ random.normal(size=66)
    np.testing.assert_allclose(src.l1_code(atoms, query), code, atol=1e-7)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_non_negative_code_agrees_with_an_independent_solver(seed):
    random = np.random.default_rng(seed)
    atoms, query = np.abs(unit_atoms(random, 50, 20)), random.uniform(size=50)
    expected = Ridge(alpha=0.3, positive=True, fit_intercept=False, tol=1e-10).fit(atoms, query).coef_
    np.testing.assert_allclose(src.non_negative_code(atoms, query, 0.3), expected, atol=1e-4)


def test_identical_atoms_share_the_weight():
    first, second = src.non_negative_code(np.ones((4, 2)), np.ones(4), 0.1)
    assert first == pytest.approx(second) and first > 0


def test_the_class_that_made_the_query_leaves_no_residual_and_an_unused_one_leaves_it_all():
    atoms, code = unit_atoms(np.random.default_rng(0), 10, 4), np.array([0, 0, 1.0, 2.0])
    found = src.residuals(atoms, code, atoms @ code, np.array([0, 0, 2, 2]), 3)
    whole = np.linalg.norm(atoms @ code)
    np.testing.assert_allclose(found, [whole, whole, 0], atol=1e-12)

import statistics

import numpy as np
import pytest

from engine.method import nnsd


def test_rho_is_the_standard_deviation_of_the_gaps_over_their_mean():
    gaps = [3, 1, 8, 20, 2]
    places = np.cumsum([0, *gaps])
    assert nnsd.rho(nnsd.spacings(places)) == pytest.approx(statistics.pstdev(gaps) / statistics.mean(gaps))


@pytest.mark.parametrize("seed", range(5))
def test_rho_is_near_one_for_randomly_placed_words(seed):
    places = np.random.default_rng(seed).choice(500_000, 3000, replace=False)
    assert nnsd.rho(nnsd.spacings(places)) == pytest.approx(1, abs=0.07)


@pytest.mark.parametrize("seed", range(5))
def test_rho_is_well_above_one_for_clustered_words(seed):
    random = np.random.default_rng(seed)
    places = random.uniform(0, 500_000, (30, 1)) + random.uniform(0, 200, (30, 10))
    assert nnsd.rho(nnsd.spacings(places.ravel())) > 3


def test_rho_is_zero_for_evenly_spaced_words():
    assert nnsd.rho(nnsd.spacings(range(0, 100, 10))) == 0


@pytest.mark.parametrize("count", [4, 8, 30])
def test_the_correction_removes_the_bias_of_a_small_count(count):
    random = np.random.default_rng(count)
    trials = [nnsd.spacings(random.uniform(0, 1, count), 1) for _ in range(3000)]
    assert np.mean([nnsd.rho(gaps) for gaps in trials]) < 0.97
    assert np.mean([nnsd.clustering(gaps) for gaps in trials]) == pytest.approx(1, abs=0.05)


def test_a_word_confined_to_one_passage_is_clustered_once_the_length_is_known():
    places = range(100, 200, 10)
    assert nnsd.rho(nnsd.spacings(places, 10_000)) > 2.5

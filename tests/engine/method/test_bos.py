import numpy as np
import pytest
from scipy.stats import chi2_contingency

from engine.method.bos import Collocations, log_likelihood_ratio


@pytest.mark.parametrize("seed", range(20))
def test_the_ratio_is_scipys_g_test(seed):
    table = np.random.default_rng(seed).integers(1, 500, (2, 2))
    table[0, 0] *= seed % 4  # an empty cell too
    expected = chi2_contingency(table, correction=False, lambda_="log-likelihood")[0]
    found = log_likelihood_ratio(table[0, 0], table[0].sum(), table[:, 0].sum(), table.sum())
    assert found == pytest.approx(expected)


def noise(random, length):
    return [f"word{number}" for number in random.integers(0, 60, length)]


def test_a_keywords_bag_is_the_five_gram_planted_around_it():
    random, planted = np.random.default_rng(0), ["a", "b", "key", "c", "d"]
    streams = [
        [*noise(random, 20), *planted, *noise(random, 20), "key", *noise(random, 9)] for _ in range(30)
    ]
    assert Collocations(streams).bags["key"] == ("key", "a", "b", "c", "d")


def test_the_nearest_term_keeps_the_same_company():
    streams = [["a", "b", word, "c", "d"] for word in ("hot", "warm")] + [["e", "f", "cold", "g", "h"]] * 2
    assert Collocations(streams).nearest("hot", ["cold", "warm"]) == "warm"


def test_texts_too_short_for_a_five_gram_give_no_bags():
    assert Collocations([["a", "b"], []]).bags == {}

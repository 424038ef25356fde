import math

import pytest

from engine.method.paper import GROUPS, PaperClassifier


@pytest.fixture(scope="module")
def paper(engine):
    return PaperClassifier.from_corpus(engine.corpus)


def test_angina_gives_a_bag_of_five_and_the_class_heart(paper):
    result = paper.classify("angina")
    assert len(set(result.bags["angina"])) == 5
    assert result.ranking[0].condition == "heart"
    assert sorted(row.condition for row in result.ranking) == sorted(GROUPS)
    assert [row.residual for row in result.ranking] == sorted(row.residual for row in result.ranking)


def test_a_word_in_no_document_gives_no_ranking(paper):
    assert paper.classify("xylophone").ranking == ()


def test_a_term_outside_the_vocabulary_maps_to_the_nearest_rho(paper):
    term = next(word for word in paper.rho if word not in paper.vocabulary and paper.rho[word] > 1)
    mapped = paper.vocabulary[paper.nearest_symptom(term)]
    assert all(
        abs(paper.rho[mapped] - paper.rho[term]) <= abs(paper.rho[s] - paper.rho[term])
        for s in paper.vocabulary
    )


def test_it_takes_any_classes():
    paper = PaperClassifier(
        {"farm": ["plough seed ox field rain harvest"] * 6, "sea": ["boat net fish tide salt wave"] * 7}
    )
    assert paper.matrix[:, paper.vocabulary.index("fish")] == pytest.approx([0, math.log(1 + 7)])
    assert [paper.classify(word).ranking[0].condition for word in ("seed", "tide")] == ["farm", "sea"]

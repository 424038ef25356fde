"""The scikit-learn classifiers that the paper's method is compared with, on lists of terms."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import OneHotEncoder, normalize
from sklearn.svm import LinearSVC

from engine.method.nnsd import Floats

Terms = Sequence[str]
# From sparse counts of the training texts, their classes, and counts of the queries, to (queries, classes).
# Each row sums to 1, so that the scores of different queries can share one ROC curve.
Baseline = Callable[[Any, Sequence[int], Any], Any]

_NEIGHBOURS = 5


def score(
    baseline: Baseline, texts: Sequence[Terms], classes: Sequence[int], queries: Sequence[Terms], count: int
) -> Floats:
    """(queries, count), higher for a likelier class. A query with no known term gets a row of NaN."""
    vectorizer = CountVectorizer(analyzer=list)
    known, asked = vectorizer.fit_transform(texts), vectorizer.transform(queries)
    scores = np.zeros((len(queries), count))
    scores[:, np.unique(classes)] = baseline(known, classes, asked)
    scores[asked.getnnz(axis=1) == 0] = np.nan
    return scores


def _tf_idf(known: Any, asked: Any) -> tuple[Any, Any]:
    weights = TfidfTransformer(sublinear_tf=True).fit(known)
    return weights.transform(known), weights.transform(asked)


def _naive_bayes(known: Any, classes: Sequence[int], asked: Any) -> Any:
    return MultinomialNB().fit(known, classes).predict_proba(asked)


def _neighbours(known: Any, classes: Sequence[int], asked: Any) -> Any:
    known, asked = _tf_idf(known, asked)
    model = KNeighborsClassifier(_NEIGHBOURS, weights="distance", metric="cosine")
    return model.fit(known, classes).predict_proba(asked)


def _linear_svm(known: Any, classes: Sequence[int], asked: Any) -> Any:
    known, asked = _tf_idf(known, asked)
    return softmax(LinearSVC(dual=True, random_state=0).fit(known, classes).decision_function(asked), axis=1)


def _cosine(known: Any, classes: Sequence[int], asked: Any) -> Any:
    known, asked = _tf_idf(known, asked)
    members = OneHotEncoder().fit_transform(np.reshape(classes, (-1, 1)))
    return normalize(cosine_similarity(asked, members.T @ known), "l1")


BASELINES: dict[str, Baseline] = {
    "Naive Bayes": _naive_bayes,
    "k-NN": _neighbours,
    "Linear SVM": _linear_svm,
    "tf-idf cosine": _cosine,
}

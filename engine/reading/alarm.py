"""A net under the danger signs: whether a message that we only half understand sounds like an emergency.

People describe what they see ("the bull tossed him and he lies still"), in more ways than any list
holds. This is a logistic regression on the words of each language's `examples.csv`.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import expit

from engine.knowledge.model import Kind
from engine.method.nnsd import Floats
from engine.reading.terms import UNKNOWN, Passage, Term

_SURE = 0.83
_RIDGE = 0.1
_WORDS = range(4, 33)  # the examples are of this length
_FEWEST_EXAMPLES = 200


class Alarm:
    def __init__(self, examples: Iterable[tuple[Passage, bool]]) -> None:
        seen = [(_features(passage), emergency) for passage, emergency in examples]
        uses = Counter(feature for features, _ in seen for feature in features)
        self._column = {feature: column for column, feature in enumerate(sorted(uses))}
        self._rarity = np.array([1 + np.log(len(seen) / uses[feature]) for feature in self._column])
        self._weights = np.zeros(len(self._column) + 1)
        if len(seen) >= _FEWEST_EXAMPLES:
            self._weights = _fit(self._matrix([features for features, _ in seen]), [e for _, e in seen])

    def sounds(self, passage: Passage, signs: Sequence[Term] = ()) -> bool:
        """Never for a message about nobody, nor for one read in full, which the rules judge better.

        It is also tried without each of the milder danger `signs`, which must not water it down.
        """
        phrases = passage.phrases
        if len(passage.tokens) not in _WORDS or not any(term.id == UNKNOWN for term in phrases):
            return False
        if not any(
            t.is_symptom or t.kind is Kind.PART or (t.kind is Kind.PERSON and not t.is_a("self"))
            for t in phrases
        ):
            return False
        spans = {range(0), *(range(sign.start, sign.end) for sign in signs)}
        return bool(
            expit(self._matrix([_features(passage, span) for span in spans]) @ self._weights).max() >= _SURE
        )

    def _matrix(self, messages: list[set[str]]) -> csr_matrix:
        """A row for each message: its features by rarity, at unit length, and a last column of ones."""
        values, columns, starts = [], [], [0]
        for features in messages:
            known = sorted(self._column[feature] for feature in features if feature in self._column)
            # Words that no example has count towards the length, so that unfamiliar talk scores low.
            unknown = (len(features) - len(known)) * self._rarity.max(initial=1) ** 2
            values += [*self._rarity[known] / np.sqrt((self._rarity[known] ** 2).sum() + unknown), 1.0]
            columns += [*known, len(self._column)]
            starts.append(len(columns))
        return csr_matrix((values, columns, starts), shape=(len(messages), len(self._weights)))


def _features(passage: Passage, left_out: range = range(0)) -> set[str]:
    """Each word by sound, the start of each long one, and the ids read, alone and in pairs."""
    ids = [
        term.id
        for term in passage.phrases
        if term.start not in left_out and not term.is_a(UNKNOWN, "filler", "is")
    ]
    sounds = [word.sound for position, word in enumerate(passage.looked_up) if position not in left_out]
    starts = (f"{sound[:4]}*" for sound in sounds if len(sound) > 4)
    return {*sounds, *starts, *(f"@{id_}" for id_ in ids), *(f"@{a} @{b}" for a, b in pairwise(ids))}


def _fit(matrix: csr_matrix, emergencies: list[bool]) -> Floats:
    signs = np.where(emergencies, 1.0, -1.0)

    def loss(weights: Floats) -> tuple[float, Floats]:
        margins = signs * (matrix @ weights)
        value = np.logaddexp(0, -margins).sum() + _RIDGE / 2 * weights @ weights
        return value, _RIDGE * weights - matrix.T @ (signs * expit(-margins))

    return np.asarray(minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B").x)

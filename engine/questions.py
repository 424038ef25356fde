"""What to ask next: whatever best separates the plausible conditions, the dangerous ones above all."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.assessment import Assessment, Question, Status, Topic, Urgency
from engine.danger import DangerRules
from engine.findings import Findings
from engine.knowledge.expressions import facts_of
from engine.knowledge.model import Corpus, Kind, Symptom
from engine.method.classifier import Classifier
from engine.method.dictionary import Dictionary
from engine.method.nnsd import Floats

import os, json
H = dict(sure=0.93, gain=0.12, most=8, dang=0.6, temper=0.7, bonus=1.0); H.update(json.loads(os.environ.get("H", "{}")))

MOST_QUESTIONS = 10
MOST_OPTIONS = 4
_CANDIDATES = 40
_FERTILE_AGES = (13, 50)
_MEASURES_TO_TRY = {  # a worrying value of each, to see whether it would change anything
    "temperature": 40.0,
    "breathing_rate": 62.0,
    "systolic": 170.0,
    "oxygen": 86.0,
    "sugar": 45.0,
    "haemoglobin": 6.0,
    "arm_circumference": 11.0,
}


class Questioner:
    def __init__(self, corpus: Corpus, dictionary: Dictionary, classifier: Classifier, rules: DangerRules) -> None:
        self._corpus, self._classifier, self._rules = corpus, classifier, rules
        self._symptoms = [corpus.symptoms[id_] for id_ in dictionary.symptoms]
        self._column = {id_: column for column, id_ in enumerate(dictionary.conditions)}
        self._urgency = np.array([corpus.illness(id_).urgency for id_ in dictionary.conditions])
        self._worded = {
            id_ for id_ in corpus.symptoms if all(id_ in language.symptoms for language in corpus.languages.values())
        }

    def next_question(self, assessment: Assessment, asked: Sequence[Question]) -> Question | None:
        findings, topics = assessment.findings, [question.topic for question in asked]
        if assessment.urgency in (None, Urgency.EMERGENCY) or len(asked) >= MOST_QUESTIONS:
            return None
        if not assessment.ranking and Topic.COMPLAINT not in topics and not assessment.danger:
            return Question(Topic.COMPLAINT, reason="No symptom that the documents know was read.")
        if findings.patient.age_years is None and Topic.PATIENT not in topics:
            return Question(Topic.PATIENT, reason="Age and sex change both the ranking and the danger rules.")
        if not assessment.ranking:
            return None
        if Topic.PREGNANT not in topics and self._pregnancy_matters(assessment):
            return Question(Topic.PREGNANT, reason="A pregnancy would change the advice.")
        if Topic.DURATION not in topics and self._duration_matters(assessment):
            return Question(Topic.DURATION, reason="How long it has lasted separates the likely causes.")
        offered = {id_ for question in asked for id_ in question.symptoms}
        settled = assessment.ranking[0].probability >= H["sure"] or len(asked) >= H["most"]
        if not settled and (menu := self._best_menu(assessment, offered)):
            return menu
        signs = self.signs_to_check(assessment, offered)
        checked = any(question.reason == _SAFETY_CHECK for question in asked)
        if signs and not checked:
            return Question(Topic.SYMPTOMS, signs, _SAFETY_CHECK)
        return None

    def signs_to_check(self, assessment: Assessment, offered: set[str]) -> tuple[str, ...]:
        """The unanswered symptoms likeliest to raise the urgency."""
        if not assessment.ranking or assessment.urgency in (None, Urgency.EMERGENCY):
            return ()
        columns, weights = self._plausible(assessment)
        chances = self._classifier.yes_rates[:, columns] @ weights
        rows = self._askable(assessment.findings, offered, np.argsort(-chances, kind="stable"), 3 * _CANDIDATES)
        risks = chances[rows] * self._rise(assessment, rows)
        signs: list[str] = []
        for index in np.argsort(-risks, kind="stable"):
            symptom = self._symptoms[rows[index]].id
            if risks[index] > 0 and len(signs) < MOST_OPTIONS and not self._overlaps(symptom, signs):
                signs.append(symptom)
        return tuple(signs)

    def next_measure(self, assessment: Assessment) -> str | None:
        """The measurement that best tests the likely conditions, or else one that could raise the urgency."""
        findings, facts = assessment.findings, facts_of(assessment.findings)
        if not assessment.ranking or assessment.urgency is None:
            return None
        columns, weights = self._plausible(assessment)
        chances = self._classifier.yes_rates[:, columns] @ weights
        worth = dict.fromkeys((name for name in _MEASURES_TO_TRY if name not in findings.measures), 0.0)
        for symptom, chance in zip(self._symptoms, chances, strict=True):
            for name in worth.keys() & (symptom.measured.names if symptom.measured else ()):
                raises = self._rules.raised_by(facts, {name: _MEASURES_TO_TRY[name]}, above=assessment.urgency)
                worth[name] = max(worth[name], chance * (2 if raises else 1))
        best = max(worth, key=lambda name: worth[name], default=None)
        return best if best and worth[best] >= 0.15 else None

    def _plausible(self, assessment: Assessment) -> tuple[list[int], Floats]:
        """The ranked conditions, weighted so that missing a dangerous one counts for more."""
        columns = [self._column[row.condition] for row in assessment.ranking]
        weights = np.array([row.probability for row in assessment.ranking]) ** H["temper"] + 1e-12
        weights *= 1 + H["dang"] * np.maximum(self._urgency[columns] - (assessment.urgency or 0), 0)
        return columns, weights / weights.sum()

    def _best_menu(self, assessment: Assessment, offered: set[str]) -> Question | None:
        """Adds, one by one, the symptom whose answer tells most beyond those already on the menu."""
        columns, weights = self._plausible(assessment)
        rates = self._classifier.yes_rates[:, columns]
        alone = _entropy(rates @ weights) - _entropy(rates) @ weights
        rows = self._askable(assessment.findings, offered, np.argsort(-alone, kind="stable"), _CANDIDATES)
        rates = rates[rows]
        bonus = H["bonus"] * (rates @ weights - 0.015) * (self._rise(assessment, rows) > 0) * 0.2
        noise = _entropy(rates) @ weights
        outcomes = weights[None, :]  # (answers so far, conditions): the chance of both
        menu: list[str] = []
        gained = 0.0
        while len(menu) < MOST_OPTIONS:
            chances = outcomes.sum(axis=1)
            gains = chances @ _entropy(outcomes @ rates.T / chances[:, None]) - noise + bonus
            gains[[self._overlaps(self._symptoms[row].id, menu) for row in rows]] = 0
            if not rows or gains.max() < 0.005:
                break
            best = int(gains.argmax())
            menu.append(self._symptoms[rows[best]].id)
            gained += gains[best]
            outcomes = np.vstack([outcomes * rates[best], outcomes * (1 - rates[best])])
        if gained < H["gain"]:
            return None
        rivals = ", ".join(self._corpus.conditions[row.condition].name for row in assessment.ranking[:3])
        return Question(Topic.SYMPTOMS, tuple(menu), f"Best separates {rivals} ({gained:.1f} bits expected).")

    def _askable(self, findings: Findings, offered: set[str], rows: Sequence[int] | np.ndarray, most: int) -> list[int]:  # type: ignore[type-arg]
        known = findings.present | findings.unsure | offered
        denied = {id_ for id_ in findings.absent if id_ in self._worded and self._corpus.symptoms[id_].kind is not Kind.GENERAL}
        chosen = []
        for row in rows:
            symptom = self._symptoms[row]
            fresh = symptom.id not in known and denied.isdisjoint(self._corpus.lineage[symptom.id])
            if fresh and symptom.id in self._worded and _may_ask(symptom, findings):
                chosen.append(int(row))
                if len(chosen) == most:
                    break
        return chosen

    def _rise(self, assessment: Assessment, rows: Sequence[int]) -> Floats:
        """How many levels each symptom would add to the urgency, by the danger rules."""
        facts, now = facts_of(assessment.findings), assessment.urgency or Urgency.SELF_CARE
        levels = (self._rules.urgency_with(facts, self._symptoms[row].id, above=now) for row in rows)
        return np.array([0 if level is None else level - now for level in levels], dtype=float)

    def _overlaps(self, symptom: str, menu: Sequence[str]) -> bool:
        lineage = self._corpus.lineage
        return any(symptom in lineage[other] or other in lineage[symptom] for other in menu)

    def _pregnancy_matters(self, assessment: Assessment) -> bool:
        findings = assessment.findings
        youngest, oldest = findings.patient.ages
        fertile = findings.patient.sex == "female" and youngest <= _FERTILE_AGES[1] and oldest >= _FERTILE_AGES[0]
        if not fertile or findings.patient.pregnant is not None or findings.present & {"recent_birth", "periods_ended"}:
            return False
        raised = self._rules.raised_by(facts_of(findings), {"pregnant": 1.0}, above=assessment.urgency or Urgency.SELF_CARE)
        if raised is not None:
            return True
        supposed = self._classifier.clues(replace(findings, patient=replace(findings.patient, pregnant=True)))
        needs = [column for id_, column in self._column.items() if self._corpus.illness(id_).pregnancy == "needed"]
        return supposed is not None and supposed.probabilities(self._corpus.calibration)[needs].sum() > 0.15

    def _duration_matters(self, assessment: Assessment) -> bool:
        findings = assessment.findings
        if findings.duration_days is not None:
            return False
        raised = self._rules.raised_by(facts_of(findings), {"days": 30.0}, above=assessment.urgency or Urgency.SELF_CARE)
        event = any(self._corpus.symptoms[id_].kind is Kind.EVENT for id_ in findings.present)
        return raised is not None or not (event or assessment.status is Status.CONFIDENT)


_SAFETY_CHECK = "Rules out the danger signs likeliest in this case."


def _may_ask(symptom: Symptom, findings: Findings) -> bool:
    if symptom.kind in (Kind.GENERAL, Kind.EXAMINED):
        return False
    patient = findings.patient
    if symptom.sex == "pregnant" and not patient.pregnant:
        return False
    if symptom.sex in ("female", "male") and patient.sex != symptom.sex:
        return False
    age = sum(patient.ages) / 2 if patient.age_years is not None or patient.age_range else 30
    return symptom.ages[0] <= age <= symptom.ages[1]


def _entropy(chance: Floats) -> Floats:
    """Of a yes-or-no answer, in bits."""
    return np.asarray(-chance * np.log2(chance) - (1 - chance) * np.log2(1 - chance))

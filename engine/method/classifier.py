"""The default method: expand by BoS, code over NNSD-weighted atoms, and turn residuals into probabilities."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.findings import Findings
from engine.knowledge.model import Corpus, Kind
from engine.method import src
from engine.method.dictionary import Dictionary
from engine.method.nnsd import Floats
from engine.method.priors import Priors

import os, json
H = dict(unm=0.25, den=0.7, ridge=0.3, cand=60, bag=0.5, fl=0.004, fl2=0.1, yes=0.8, gen=0.5, ln=0.5); H.update(json.loads(os.environ.get("H", "{}")))

CLUES = ("residual", "reported", "ticked", "denied", "expanded", "named", "commonness", "age", "sex", "pregnancy", "duration")
OTHER_CLUES = ("other", "other_per_symptom")


@dataclass(frozen=True)
class Stages:
    """The paper's three stages, each of which an experiment may turn off."""

    nnsd: bool = True  # off: every symptom weighs the same
    bos: bool = True  # off: no keyword is expanded
    src: bool = True  # off: no coding, so only the symptom rates rank the conditions


@dataclass(frozen=True)
class Scores:
    probabilities: Floats  # (conditions,); what they leave of 1 is the chance of some other illness
    residuals: Floats  # (conditions,), from 0 for a perfect fit to 1 for none
    bags: Mapping[str, tuple[str, ...]]


class Classifier:
    def __init__(self, corpus: Corpus, dictionary: Dictionary, stages: Stages = Stages()) -> None:
        self._corpus, self.dictionary, self._stages = corpus, dictionary, stages
        self.priors = Priors([corpus.conditions[id_] for id_ in dictionary.conditions])
        self._calibration = np.array([corpus.calibration.get(clue, 0.0) for clue in (*CLUES, *OTHER_CLUES)])
        general = np.array([corpus.symptoms[id_].kind is Kind.GENERAL for id_ in dictionary.symptoms])
        self._weights = np.where(general, H["gen"], 1.0) * (dictionary.weights if stages.nnsd else 1.0)
        atoms = dictionary.counts * self._weights[:, None].astype(np.float32)
        self._atoms = atoms / np.linalg.norm(atoms, axis=0)
        overall = dictionary.rates.mean(axis=1, keepdims=True)
        rates = dictionary.rates + H["fl"] + H["fl2"] * overall
        # Someone with many symptoms is less likely to mention any one of them.
        breadth = dictionary.rates[~general].sum(axis=0)
        told = rates / (breadth / breadth.mean()) ** H["ln"]
        self._told = np.log(told / told.mean(axis=1, keepdims=True))
        # People tick wrongly, so no answer is ever certain.
        self.yes_rates = np.clip(H["yes"] * dictionary.rates + H["fl2"] * overall + 0.015, 0, 0.85)
        self._yes = np.log(self.yes_rates / self.yes_rates.mean(axis=1, keepdims=True))
        self._no = np.log((1 - self.yes_rates) / (1 - self.yes_rates).mean(axis=1, keepdims=True))

    def score(self, findings: Findings) -> Scores | None:
        """None when nothing reported occurs in any document."""
        weighed = self.clues(findings)
        if weighed is None:
            return None
        clues, residuals, bags = weighed
        logits = self._calibration @ clues + np.append(self.priors.ruled_out(findings), 0)
        odds = np.exp(logits - logits.max())
        return Scores(odds[:-1] / odds.sum(), residuals, bags)

    def clues(self, findings: Findings) -> tuple[Floats, Floats, dict[str, tuple[str, ...]]] | None:
        """What the calibration weighs, as (clues, conditions + 1), with the residuals and the bags.

        The last column is for every illness outside the corpus.
        """
        row, conditions = self.dictionary.row, self.dictionary.conditions
        keywords = self.most_exact(findings.present)
        bags = self._expand(keywords, findings)
        expanded = self._expansion(keywords, bags, findings)
        reported = [row[id_] for id_ in self.most_exact(findings.present.intersection(row))]
        if not reported and not expanded:
            return None
        ticked = [r for r in reported if self.dictionary.symptoms[r] in findings.ticked]
        told = [r for r in reported if r not in ticked]
        denied = self._denied(findings)
        residuals = self._residuals(findings, expanded, denied)
        # Symptoms that go together are not separate proofs, so each further one counts for less.
        damping = max(len(reported), 1) ** -H.get("damp", 0.25)
        clues = {
            "residual": 1 - residuals**2,
            "reported": self._told[told].sum(axis=0) * damping,
            "ticked": self._yes[ticked].sum(axis=0) * damping,
            "denied": self._no[denied].sum(axis=0),
            "expanded": np.array(list(expanded.values())) @ self._told[list(expanded)],
            "named": np.isin(conditions, list(findings.named)) if findings.named else np.zeros(len(conditions)),
            "commonness": self.priors.commonness,
            "age": self.priors.age(findings),
            "sex": self.priors.sex(findings),
            "pregnancy": self.priors.pregnancy(findings),
            "duration": self.priors.duration(findings),
        }
        matrix = np.zeros((len(CLUES) + len(OTHER_CLUES), len(conditions) + 1))
        matrix[: len(CLUES), :-1] = [clues[name] for name in CLUES]
        for name in ("age", "duration"):
            matrix[CLUES.index(name), -1] = clues[name].mean()
        matrix[len(CLUES) :, -1] = 1, len(reported) * damping
        return matrix, residuals, bags

    def most_exact(self, symptoms: frozenset[str]) -> list[str]:
        """The symptoms less their parents."""
        lineage = self._corpus.lineage
        return sorted(symptoms.difference(*(lineage[id_] - {id_} for id_ in symptoms)))

    def _expand(self, keywords: list[str], findings: Findings) -> dict[str, tuple[str, ...]]:
        if not self._stages.bos:
            return {}
        bags = {id_: self.dictionary.bags[id_] for id_ in keywords if id_ in self.dictionary.bags}
        for condition in sorted(findings.named.intersection(self.dictionary.conditions)):
            bags.setdefault(condition, tuple(id_ for id_, _ in self.dictionary.typical(condition)))
        return bags

    def _expansion(
        self, keywords: list[str], bags: Mapping[str, tuple[str, ...]], findings: Findings
    ) -> dict[int, float]:
        """The weight of each row that only a bag gives. It fades as real evidence grows."""
        exact = sum(self._corpus.symptoms[id_].kind is not Kind.GENERAL for id_ in keywords)
        weight = H["bag"] / (1 + exact + len(findings.absent) / 4) ** 2
        terms = {term for bag in bags.values() for term in bag} - findings.present - findings.absent
        return {self.dictionary.row[term]: weight for term in sorted(terms) if term in self.dictionary.row}

    def _denied(self, findings: Findings) -> list[int]:
        """Denying a cough denies a dry cough, so only the broadest denial counts."""
        lineage, row = self._corpus.lineage, self.dictionary.row
        absent = findings.absent.intersection(row)
        return sorted(row[id_] for id_ in absent if len(lineage[id_] & absent) == 1)

    def _residuals(self, findings: Findings, expanded: Mapping[int, float], denied: list[int]) -> Floats:
        count = len(self.dictionary.conditions)
        if not self._stages.src:
            return np.ones(count)
        query, attention = np.zeros(len(self._weights)), np.full(len(self._weights), H["unm"])
        present = [self.dictionary.row[id_] for id_ in findings.present.intersection(self.dictionary.row)]
        query[list(expanded)] = list(expanded.values())
        query[present] = attention[present] = 1
        attention[denied] = H["den"]
        attention = np.maximum(attention, query)
        query *= self._weights
        query /= np.linalg.norm(query)
        # Only the atoms most like the query can enter a sparse code, which keeps the cost flat.
        rows = np.flatnonzero(query)
        possible = self.priors.ruled_out(findings)[self.dictionary.condition_of] == 0
        likeness = (query[rows] @ self._atoms[rows]) * possible
        chosen = np.argsort(-likeness, kind="stable")[: H["cand"]]
        atoms = self._atoms[:, chosen] * attention[:, None]
        code = src.non_negative_code(atoms, query, H["ridge"])
        return src.residuals(atoms, code, query, self.dictionary.condition_of[chosen], count)

"""All that is kept between turns. It holds ids and numbers, never the person's words."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

from engine.assessment import Question, Topic, Urgency
from engine.findings import Findings, Patient
from engine.knowledge.model import Corpus

_NOTHING = Findings().to_json()


@dataclass(frozen=True)
class Answer:
    question: Question
    findings: Findings


@dataclass(frozen=True)
class Complaint:
    """What was said unasked, and of whom."""

    findings: Findings
    subject: str | None = None

    def without(self, later: Patient) -> Complaint:
        """Forget the details that a later answer gives anew."""
        given = {name: None for name, value in vars(later).items() if value is not None}
        return replace(self, findings=replace(self.findings, patient=replace(self.findings.patient, **given)))


@dataclass(frozen=True)
class Case:
    """One patient's illness."""

    number: int = 0  # 0 until there is a complaint
    told: Complaint = Complaint(Findings())
    answers: tuple[Answer, ...] = ()  # kept apart from what was told, so that each can be taken back
    question: Question | None = None  # the open one
    explaining: tuple[str, ...] = ()  # the open menu's symptoms that are still to be asked one by one
    aid_given: tuple[str, ...] = ()
    advised: Urgency | None = None  # the latest advice
    done: bool = False  # nothing has been added since that advice

    @cached_property
    def findings(self) -> Findings:
        return reduce(Findings.merged, [*(answer.findings for answer in self.answers), self.told.findings])

    @property
    def shown(self) -> Question | None:
        """The open question, as the person last saw it."""
        if self.question and self.explaining:
            return replace(self.question, symptoms=self.explaining[:1])
        return self.question

    def reopened(self) -> Case:
        """Ready for a further complaint: earlier ticks now stand as told, and do not count as questions."""
        kept = tuple(
            Answer(a.question, Findings()) for a in self.answers if a.question.topic is not Topic.SYMPTOMS
        )
        return replace(self, told=replace(self.told, findings=self.findings), answers=kept, advised=None)

    def with_told(self, complaint: Complaint) -> Case:
        findings = self.told.findings.merged(complaint.findings)
        return replace(self, told=Complaint(findings, self.told.subject or complaint.subject))


@dataclass(frozen=True)
class Session:
    """One phone's conversation."""

    language: str = "en"
    chosen: bool = False  # the person named the language, so guesses do not change it
    cases: int = 0
    case: Case = Case()
    doubt: Complaint | None = None  # waits for the answer to "is this the same patient?"
    heard_at: float = 0.0  # when the case last changed
    serial: int = 0  # counts those changes
    question_id: str = ""  # ties buttons to the open question
    misses: int = 0  # unreadable messages in a row
    offered: bool = False  # the last reply offered a call back

    def within(self, corpus: Corpus) -> Session:
        """Without any language or open question that the corpus has lost since this was stored."""
        session, question = self, self.case.question
        if self.language not in corpus.languages:
            session = replace(session, language=Session.language, chosen=False)
        if question and not all(name in corpus.symptoms for name in question.symptoms):
            session = replace(session, case=replace(self.case, question=None, explaining=()))
        return session

    def to_json(self) -> str:
        return json.dumps(self, default=_plain, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | None) -> Session:
        if not text:
            return cls()
        data = json.loads(text)
        case = data["case"]
        case |= {
            "told": _complaint(case["told"]),
            "answers": tuple(
                Answer(_question(a["question"]), _findings(a["findings"])) for a in case["answers"]
            ),
            "question": case["question"] and _question(case["question"]),
            "explaining": tuple(case["explaining"]),
            "aid_given": tuple(case["aid_given"]),
            "advised": None if case["advised"] is None else Urgency(case["advised"]),
        }
        return cls(**data | {"case": Case(**case), "doubt": data["doubt"] and _complaint(data["doubt"])})


def _plain(value: Any) -> Any:
    if isinstance(value, Findings):
        return {name: part for name, part in value.to_json().items() if part != _NOTHING[name]}
    if isinstance(value, Topic):
        return value.value
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


def _findings(data: dict[str, Any]) -> Findings:
    return Findings.from_json(_NOTHING | data)


def _complaint(data: dict[str, Any]) -> Complaint:
    return Complaint(_findings(data["findings"]), data["subject"])


def _question(data: dict[str, Any]) -> Question:
    return Question(Topic(data["topic"]), tuple(data["symptoms"]), data["reason"])

"""Which first aid and home advice suit this patient."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from engine.assessment import Assessment, Status, Urgency
from engine.knowledge.expressions import Facts, facts_of
from engine.knowledge.model import Condition, Corpus

_LIKELY = 0.4  # below this, one condition's home care or test could mislead


@dataclass(frozen=True)
class Care:
    """Message ids, except for the helplines."""

    first_aid: tuple[str, ...]  # most important first
    meanwhile: str | None
    test: str | None
    watch: str | None
    helplines: tuple[str, ...]


def choose_care(corpus: Corpus, assessment: Assessment) -> Care:
    facts = facts_of(assessment.findings)
    rules = [corpus.rules[id_] for id_ in assessment.danger]
    wanted = {rule.first_aid for rule in rules if rule.first_aid}
    wanted.update(id_ for id_, care in corpus.care.items() if care.when and care.when.holds(facts))
    condition = _likely_condition(corpus, assessment)
    care, test, watch = (condition.care, condition.test, condition.watch) if condition else (None, None, None)
    if assessment.urgency is Urgency.EMERGENCY and not (condition and condition.urgency is Urgency.EMERGENCY):
        care = None  # home care for a milder illness must not hold anyone back
    elif care is None:
        care = "care_general"
    return Care(
        first_aid=_safe(corpus, in_order(corpus, wanted), facts),
        meanwhile=next(iter(_safe(corpus, [care], facts)), None),
        test=test or next((rule.test for rule in rules if rule.test), None),
        watch=next(iter(_safe(corpus, [_watch_for(facts) or watch or "watch_general"], facts)), None),
        helplines=tuple(dict.fromkeys(rule.helpline for rule in rules if rule.helpline)),
    )


def in_order(corpus: Corpus, aids: Collection[str]) -> list[str]:
    """The corpus's order of importance, so that two pieces of first aid make one template, not two."""
    return [*(aid for aid in corpus.care if aid in aids), *sorted(set(aids).difference(corpus.care))]


def _likely_condition(corpus: Corpus, assessment: Assessment) -> Condition | None:
    if assessment.status is Status.UNSURE or not assessment.ranking:
        return None
    best = assessment.ranking[0]
    return corpus.conditions[best.condition] if best.probability >= _LIKELY else None


def _watch_for(facts: Facts) -> str | None:
    if facts.get("age_months", 2) < 2:
        return "watch_young_infant"
    return "watch_pregnancy" if "pregnant" in facts else None


def _safe(corpus: Corpus, messages: Iterable[str | None], facts: Facts) -> tuple[str, ...]:
    """Each message, or what stands in for it where it is unsafe."""
    chosen = []
    for message in messages:
        tried = set()
        while message and (care := corpus.care.get(message)) and care.unless and care.unless.holds(facts):
            tried.add(message)
            message = None if care.instead in tried else care.instead
        chosen.append(message)
    return tuple(dict.fromkeys(filter(None, chosen)))

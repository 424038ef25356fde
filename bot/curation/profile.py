"""What the engine has learnt about one condition."""

from collections.abc import Iterator

from bot.curation.names import ConditionNames
from engine.errors import LakshanError
from engine.knowledge.model import Condition, Kind
from engine.method import nnsd
from engine.triage import Engine


def find_condition(engine: Engine, name: str) -> Condition:
    names = ConditionNames(engine.corpus)
    id_ = names.id_for(name)
    if id_ not in engine.corpus.conditions:
        nearest = names.nearest(name)
        hint = f"Did you mean {nearest}?" if nearest else "The ids are in the corpus's conditions.csv."
        raise LakshanError(f"No condition is named {name!r}. {hint}")
    if id_ not in engine.dictionary.conditions:
        raise LakshanError(f"{id_} has no document with a symptom in it.")
    return engine.corpus.conditions[id_]


def telling_symptoms(engine: Engine, condition: str) -> list[tuple[str, float]]:
    """The symptoms that its own documents name, less the vague ones, with their weights. Heaviest first."""
    dictionary, symptoms = engine.dictionary, engine.corpus.symptoms
    named = dictionary.counts[:, dictionary.condition_of == dictionary.conditions.index(condition)].any(
        axis=1
    )
    return [
        (id_, weight)
        for id_, weight in dictionary.typical(condition, len(dictionary.symptoms))
        if named[dictionary.row[id_]] and symptoms[id_].kind is not Kind.GENERAL
    ]


def profile_lines(engine: Engine, condition: Condition) -> Iterator[str]:
    dictionary = engine.dictionary
    column = dictionary.conditions.index(condition.id)
    atoms = dictionary.counts[:, dictionary.condition_of == column] > 0
    unreviewed = "" if condition.care else ", until conditions.csv gives it an urgency and care"
    yield f"{condition.name} ({condition.id})"
    yield f"Urgency: {condition.urgency.id}{unreviewed}"
    yield f"Documents: {atoms.shape[1]}"
    yield ""
    symptoms = telling_symptoms(engine, condition.id)
    width = max((len(id_) for id_, _ in symptoms), default=0) + 2
    yield f"{'Symptom':<{width}}Weight  Documents  Clustering  NNSD weight"
    for id_, weight in symptoms:
        row, clustering = dictionary.row[id_], nnsd.clustering(dictionary.gaps(id_))
        documents, nnsd_weight = atoms[row].sum(), dictionary.weights[row]
        yield f"{id_:<{width}}{weight:6.2f}{documents:11}{clustering:12.2f}{nnsd_weight:13.2f}"

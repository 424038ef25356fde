"""The last step of the NLU pipeline, which keeps a guessed command from swallowing a complaint."""

from __future__ import annotations

import json
from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from actions.answers import words_of
from actions.desk import current_desk

_INFORM = "inform"
_FALLBACK = "nlu_fallback"
_WITH_COMPLAINTS = ("greet", "ask_advice", "ask_medicine")  # "I am unwell, what should I do"
_FILE = "examples.json"
_LONGEST_COMMAND = 60  # characters


@DefaultV1Recipe.register([DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER], is_trainable=True)
class IntentGuard(GraphComponent):
    """A training example gets its own intent. Any other message that holds a symptom or a number informs."""

    def __init__(self, storage: ModelStorage, resource: Resource, examples: dict[str, str]) -> None:
        self._storage = storage
        self._resource = resource
        self._examples = examples

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> IntentGuard:
        return cls(model_storage, resource, {})

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> IntentGuard:
        with model_storage.read_from(resource) as folder:
            return cls(model_storage, resource, json.loads((folder / _FILE).read_bytes()))

    def train(self, training_data: TrainingData) -> Resource:
        examples = {_key(each.get("text")): each.get("intent") for each in training_data.intent_examples}
        with self._storage.write_to(self._resource) as folder:
            (folder / _FILE).write_text(json.dumps(examples))
        return self._resource

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            guessed = message.get("intent", {}).get("name", _FALLBACK)
            if name := self._correction(message.get("text"), guessed):
                message.set("intent", {"name": name, "confidence": 1.0}, add_to_output=True)
        return messages

    def _correction(self, text: str, guessed: str) -> str | None:
        if text.startswith("\N{FULLWIDTH SOLIDUS}") or len(text) > _LONGEST_COMMAND:
            return _INFORM
        if known := self._examples.get(_key(text)):
            return known
        if guessed in (_INFORM, _FALLBACK):
            return None
        if any(map(str.isdigit, text)):
            return _INFORM
        desk = current_desk()
        if desk.vocabulary.asks_for_worker(text) and desk.vocabulary.choice(text, [""]):
            return _INFORM  # "yes, please call me" answers the question too
        findings = desk.engine.read(text).findings
        hints = findings.about_health or (findings.unread_words and guessed != "greet")
        complains = findings.present or findings.absent or (hints and guessed in _WITH_COMPLAINTS)
        return _INFORM if complains else None


def _key(text: str) -> str:
    return " ".join(words_of(text)) or "".join(sorted(set(text)))  # "???" is "?"

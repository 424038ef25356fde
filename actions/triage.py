"""Rasa's custom actions. Each runs one method of `Consultation`, and turns the result into events."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from actions.consultation import Consultation, Message, Said
from actions.context import Context
from actions.desk import current_desk
from actions.session import Session

Events = list[dict[str, Any]]


def _consultation(tracker: Tracker) -> Consultation:
    metadata = tracker.latest_message.get("metadata") or {}
    message = Message(
        text=tracker.latest_message.get("text") or "",
        now=metadata["now"] if "now" in metadata else time.time(),
        sms=metadata.get("channel", "sms") == "sms",
        stale=metadata.get("stale", False),
        context=Context(**metadata.get("context", {})),
    )
    return Consultation(current_desk(), Session.from_json(tracker.get_slot("session")), message)


def _utter(dispatcher: CollectingDispatcher, consultation: Consultation, said: Said) -> None:
    flags = {name: value for name, value in vars(said).items() if name != "draft"}
    dispatcher.utter_message(text=consultation.words(said), said={"template": said.draft.id, **flags})


class ValidateTriageForm(Action):
    """Reads the answer, then asks the next question or ends the form: one call, where Rasa's way is two."""

    def name(self) -> str:
        return "validate_triage_form"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: object) -> Events:
        if tracker.get_slot("answer") is None:
            return []  # a command: the form gives way to the rules
        consultation = _consultation(tracker)
        said = consultation.listen()
        if said:
            _utter(dispatcher, consultation, said)
        return [
            SlotSet("answer", None),
            SlotSet("session", consultation.session.to_json()),
            SlotSet("requested_slot", "answer" if said else None),
        ]


class ConsultationAction(Action, ABC):
    @abstractmethod
    def step(self, consultation: Consultation) -> Said: ...

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: object) -> Events:
        consultation = _consultation(tracker)
        _utter(dispatcher, consultation, self.step(consultation))
        return [SlotSet("answer", None), SlotSet("session", consultation.session.to_json())]


class ActionAdvise(ConsultationAction):
    def name(self) -> str:
        return "action_advise"

    def step(self, consultation: Consultation) -> Said:
        return consultation.advise()


class ActionAdviseUnfinished(ConsultationAction):
    def name(self) -> str:
        return "action_advise_unfinished"

    def step(self, consultation: Consultation) -> Said:
        return consultation.advise_unfinished()


class ActionGreet(ConsultationAction):
    def name(self) -> str:
        return "action_greet"

    def step(self, consultation: Consultation) -> Said:
        return consultation.greet()


class ActionGoBack(ConsultationAction):
    def name(self) -> str:
        return "action_go_back"

    def step(self, consultation: Consultation) -> Said:
        return consultation.go_back()


class ActionStartAgain(ConsultationAction):
    def name(self) -> str:
        return "action_start_again"

    def step(self, consultation: Consultation) -> Said:
        return consultation.start_again()


class ActionChangeLanguage(ConsultationAction):
    def name(self) -> str:
        return "action_change_language"

    def step(self, consultation: Consultation) -> Said:
        return consultation.change_language()


class ActionExplain(ConsultationAction):
    def name(self) -> str:
        return "action_explain"

    def step(self, consultation: Consultation) -> Said:
        return consultation.explain()


class ActionCallWorker(ConsultationAction):
    def name(self) -> str:
        return "action_call_worker"

    def step(self, consultation: Consultation) -> Said:
        return consultation.call_worker()


class ActionDeclineMedicine(ConsultationAction):
    def name(self) -> str:
        return "action_decline_medicine"

    def step(self, consultation: Consultation) -> Said:
        return consultation.decline_medicine()


class ActionAdviseAgain(ConsultationAction):
    def name(self) -> str:
        return "action_advise_again"

    def step(self, consultation: Consultation) -> Said:
        return consultation.advise_again()


class ActionListCommands(ConsultationAction):
    def name(self) -> str:
        return "action_list_commands"

    def step(self, consultation: Consultation) -> Said:
        return consultation.list_commands()


class ActionRepeat(ConsultationAction):
    def name(self) -> str:
        return "action_repeat"

    def step(self, consultation: Consultation) -> Said:
        return consultation.repeat()

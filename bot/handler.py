"""Joins the conversations to delivery: gives each event to the part that deals with it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actions.desk import Desk
from bot.care import alerts
from bot.care.directory.directory import CachedDirectory
from bot.care.keywords import Keywords
from bot.care.records import signals
from bot.care.records.case import Case, Outcome
from bot.care.shift import Shift
from bot.care.villagers import check_ins
from bot.care.villagers.conversation import SILENCE, VillagerConversation, outgoing
from bot.care.workers.conversation import WorkerConversation
from bot.channels.messages import Inbound, Outgoing
from bot.delivery.events import Event, Receipt, Signal, Timer
from bot.delivery.work import Work
from bot.dialogue.safety import safety_reply
from bot.dialogue.turn import Helplines
from engine.triage import Engine

if TYPE_CHECKING:
    from bot.dialogue.runtime import Dialogue


class Triage:
    def __init__(self, engine: Engine, dialogue: Dialogue, helplines: Helplines) -> None:
        self._dialogue = dialogue
        self._desk = Desk(engine, helplines)
        self._keywords = Keywords(engine.corpus.languages.values())
        self._directory = CachedDirectory()

    async def handle(self, event: Event, work: Work) -> None:
        directory = await self._directory.of(work.store)
        shift = Shift(
            work, self._desk, self._keywords, directory, event if isinstance(event, Inbound) else None
        )
        match event:
            case Inbound() if work.person in directory.members:
                await WorkerConversation(shift).hear(event)
            case Inbound():
                await VillagerConversation(shift, self._dialogue).hear(event)
            case Timer(name) if name == SILENCE:
                await VillagerConversation(shift, self._dialogue).time_out()
            case Timer(_, data) | Signal(_, data) | Receipt(data, delivered=False):
                if case := await shift.case(data.get("case", 0)):
                    shift.save(_follow_up(shift, case, event))
                elif isinstance(event, Timer) and event.name == check_ins.CHECK_IN:
                    shift.memory.check_in_due = None

    def fallback(self, message: Inbound, language: str | None) -> Outgoing:
        return outgoing(safety_reply(self._desk.engine, message.text, language, self._desk.helplines))


def _follow_up(shift: Shift, case: Case, event: Timer | Signal | Receipt) -> Case:
    """The case as it stands after an event that concerns it."""
    match event:
        case Timer(check_ins.CHECK_IN):
            return check_ins.ask(shift, case)
        case Timer(name) if name.startswith(alerts.UNANSWERED):
            return alerts.escalate(shift, case)
        case Receipt(tag):
            return alerts.escalate(shift, case, failed=tag["to"])
        case Signal(alerts.DISPATCH):
            return alerts.dispatch(shift, case)
        case Signal(signals.ACKNOWLEDGED, data):
            return alerts.acknowledged(shift, case, data["by"])
        case Signal(signals.CLOSED, data):
            return alerts.closed(shift, case, Outcome.from_json(data["outcome"]))
    return case

"""Joins the conversation to delivery: a message or a timer in, a reply and a timer out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.channels.messages import Choice, Inbound, Outgoing
from bot.delivery.events import Event, Timer
from bot.delivery.work import Work
from bot.dialogue.safety import safety_reply
from bot.dialogue.turn import Helplines, Incoming, Reply, Turn
from engine.triage import Engine

if TYPE_CHECKING:
    from bot.dialogue.runtime import Dialogue

_SILENCE = "silence"  # the timer that advises someone who has stopped answering


@dataclass(frozen=True)
class Triage:
    engine: Engine
    dialogue: Dialogue
    helplines: Helplines

    async def handle(self, event: Event, work: Work) -> None:
        state = work.state.get("dialogue")
        if isinstance(event, Inbound):
            incoming = Incoming(event.text, event.line.channel.value, event.media, event.payload)
            _record(await self.dialogue.turn(state, incoming, work.now), work)
        elif isinstance(event, Timer) and event.name == _SILENCE and state:
            _record(await self.dialogue.time_out(state, work.now), work)

    def fallback(self, message: Inbound, language: str | None) -> Outgoing:
        return _outgoing(safety_reply(self.engine, message.text, language, self.helplines))


def _record(turn: Turn | None, work: Work) -> None:
    if turn is None:
        return
    if turn.failed:  # delivery counts it, sends the fallback, and drops a state that keeps failing
        raise RuntimeError("the dialogue failed")
    work.state["dialogue"] = turn.state
    work.profile["language"] = turn.language
    work.reply(_outgoing(turn.reply))
    if turn.timeout_at is None:
        work.cancel_timer(_SILENCE)
    else:
        work.set_timer(_SILENCE, turn.timeout_at)


def _outgoing(reply: Reply) -> Outgoing:
    # Milder advice is replaceable too: "rest at home" must never arrive after "go now".
    choices = tuple(Choice(option.label, option.payload) for option in reply.options)
    return Outgoing(reply.text, urgent=reply.urgent, replaceable=not reply.urgent, choices=choices)

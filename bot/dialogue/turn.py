"""What goes into a turn, and what comes out. Imports no Rasa.

A turn is state in, state out, with no I/O, so its caller can commit the state, the reply and the
message's acknowledgement in one transaction.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from actions.context import Context, Helplines
from actions.reply import Asking, Option, Reply
from engine.assessment import Assessment

__all__ = ["Asking", "Context", "Helplines", "Incoming", "Option", "Reply", "State", "Turn"]

State = dict[str, Any]  # JSON of bounded size, with a format version; it holds none of the person's words


@dataclass(frozen=True)
class Incoming:
    text: str  # for a tapped button, its title
    channel: str = "sms"  # or "whatsapp"
    media: str | None = None  # the kind of attachment: audio, image, video, location or other
    payload: str | None = None  # the `Option.payload` of a tapped button or list row


@dataclass(frozen=True)
class Turn:
    state: State
    reply: Reply
    assessment: Assessment  # of the case so far
    language: str
    asking: Asking | None = None
    case: int = 0  # counts this person's cases from 1; 0 before the first complaint
    new_case: bool = False  # this message opened the case
    done: bool = False  # the case has had its advice, in this turn or an earlier one
    advised: bool = False  # this reply is advice
    unread: bool = False  # we could make nothing of the message
    wants_worker: bool = False  # the person asked for a health worker, or accepted a call back
    timeout_at: float | None = None  # when to call `Dialogue.time_out`; None cancels an earlier timer
    failed: bool = False  # the turn raised: the reply is the safety reply, and the state is unchanged

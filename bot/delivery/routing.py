"""Which of our numbers a message leaves from, in what form, and what to try if that fails."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from bot.channels.messages import Channel, Form, Line
from bot.channels.phones import is_opaque
from bot.channels.provider import Provider
from bot.delivery.contact import Contact

_WINDOW_SECONDS = 23.5 * 3600  # WhatsApp's 24 hours, less time to spend in queues


@dataclass(frozen=True)
class Route:
    line: Line
    form: Form = Form.TEXT
    # The final errors of an earlier route that lead to this one.
    after: Literal["any", "window_closed", "failed"] = "any"


def summarise(ways: Sequence[Route]) -> str:
    """What lua/outbox.lua needs to know of the routes, which holds nothing about the person."""
    return json.dumps([[way.line.number, way.after] for way in ways])


def routes(
    providers: Mapping[str, Provider],
    number: str,
    contact: Contact | None,
    *,
    now: float,
    choices: int = 0,
    prompted: bool = False,
    spare: Line | None = None,
) -> list[Route]:
    """Best first. Empty when we have no way to reach this person.

    `spare` is a number of ours that someone has written to. It serves a channel for which no sender is set.
    """
    last = contact.line if contact and contact.line.provider in providers else None
    if last and last.channel is Channel.SMS:
        return [Route(last)]

    ours = [line for provider in providers.values() for line in provider.lines]
    if spare and spare.provider in providers:
        ours.append(spare)
    after: Literal["any", "window_closed"] = "window_closed" if prompted else "any"
    sms = [Route(line, after=after) for line in ours if line.channel is Channel.SMS and not is_opaque(number)]
    whatsapp = last or next((line for line in ours if line.channel is Channel.WHATSAPP), None)
    if whatsapp is None:
        return sms[:1]

    provider = providers[whatsapp.provider]
    template = [Route(whatsapp, Form.TEMPLATE, "window_closed")] if provider.offers(Form.TEMPLATE) else []
    if contact is None or last is None:
        # A stranger may not have WhatsApp, so an SMS that she can answer comes first.
        answerable = sms and sms[0].line.provider != whatsapp.provider
        # Plain text is the last hope: her window is open if she wrote before we kept records.
        return sms[:1] if answerable else template + sms[:1] or [Route(whatsapp)]
    if not prompted and now - contact.whatsapp_at > _WINDOW_SECONDS:
        return template + sms[:1]
    menu = [Route(whatsapp, Form.MENU)] if provider.offers(Form.MENU, choices) else []
    return [*menu, Route(whatsapp, after="failed"), *template, *sms[:1]]

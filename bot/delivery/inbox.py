"""Putting messages into people's inboxes, and reading events out of them."""

from __future__ import annotations

import json
from dataclasses import dataclass

from bot.channels.messages import Inbound, Line
from bot.delivery.events import Event, Receipt, Signal, Timer
from bot.delivery.scripts import call
from bot.storage.store import Store
from bot.storage.vault import Vault


async def accept(store: Store, message: Inbound) -> bool:
    """Returns once the message, or an earlier copy, is durable. False when the sender's inbox is full."""
    event = json.dumps(["message", store.clock(), store.vault.seal(message)])
    seen = f"{message.line.provider}:{message.id}"
    return bool(await call(store, "accept", seen, store.vault.person(message.sender), event))


async def forget(store: Store, number: str) -> bool:
    """Erase a person everywhere, unanswered messages included. False if nothing was known of them."""
    return bool(await call(store, "forget", store.vault.person(number)))


@dataclass(frozen=True)
class Lease:
    """The right to take one person's next turn, with their records as Redis holds them."""

    ticket: str
    person: str
    event: str  # JSON: kind, time, sealed payload, and what else the kind needs
    attempts: int
    record: dict[str, str]
    state: str
    opted_out: bool

    def open_event(self, vault: Vault) -> tuple[Event, float]:
        """The event, and when it reached the inbox."""
        kind, at, sealed, *rest = json.loads(self.event)
        data = vault.open(sealed)
        if kind == "message":
            return Inbound(**data | {"line": Line.from_json(data["line"])}), at
        if kind == "timer":
            return Timer(rest[0], data), at
        if kind == "receipt":
            return Receipt(data, delivered=rest[0] == "delivered", error=rest[1]), at
        return Signal(**data), at

"""What the service around a conversation knows, and the conversation cannot."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields

from engine.errors import LakshanError


@dataclass(frozen=True)
class Helplines:
    """The numbers that advice gives. They differ by state."""

    ambulance: str = "108"
    women: str = "181"
    child: str = "1098"
    mental_health: str = "14416"
    maternity: str = "102"

    @classmethod
    def from_env(cls, env: Mapping[str, str]) -> Helplines:
        numbers = {}
        for line in fields(cls):
            name = f"LAKSHAN_HELPLINE_{line.name.upper()}"
            numbers[line.name] = number = env.get(name, "").strip() or str(line.default)
            if not re.fullmatch("[0-9]{3,12}", number):
                raise LakshanError(f"{name} must be 3 to 12 digits, not {number!r}.")
        return cls(**numbers)


@dataclass(frozen=True)
class Context:
    """Facts about one person's surroundings. The default promises nothing."""

    # Where to go, keyed by `Urgency.id`. Cut to 30 characters in an SMS.
    facilities: Mapping[str, str] = field(default_factory=dict)
    # Somebody can be alerted: offer a call back, and say in an emergency that we are trying to reach her.
    worker: bool = False
    # End the advice by asking for the village.
    ask_village: bool = False
    # The number of a case whose emergency a worker has taken, so that we are no longer trying.
    taken: int = 0

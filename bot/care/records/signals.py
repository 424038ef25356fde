"""How others change a case: by a signal to the person whose turns write it."""

from __future__ import annotations

from bot.care.records import keys
from bot.care.records.case import Case, Outcome
from bot.care.records.reading import load_case
from bot.delivery.work import Batch
from bot.storage.store import Store

ACKNOWLEDGED = "acknowledged"
CLOSED = "closed"


async def acknowledge(store: Store, case_id: int, by: str) -> bool:
    """Acknowledge an alert from the console, in someone's name. False if the case has no open alert."""
    case = await load_case(store, case_id)
    if not (case and case.alert and case.alert.is_open):
        return False
    batch = Batch(store)
    signal_acknowledged(batch, case, by)
    await batch.commit()
    return True


def signal_acknowledged(batch: Batch, case: Case, by: str) -> None:
    # The lists change at once, so that the next page or the next OK does not find the alert again.
    for index in (keys.OPEN_ALERTS, keys.alerts_of(by)):
        batch.write("ZREM", index, case.id)
    batch.signal(case.person, ACKNOWLEDGED, {"case": case.id, "by": by})


def signal_closed(batch: Batch, case: Case, outcome: Outcome) -> None:
    for index in (keys.caseload(outcome.by), keys.alerts_of(outcome.by)):
        batch.write("ZREM", index, case.id)
    batch.signal(case.person, CLOSED, {"case": case.id, "outcome": outcome})

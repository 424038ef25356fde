"""Queues records for a commit, each with the command that erases it."""

from __future__ import annotations

from collections.abc import Collection

from bot.care.records import keys
from bot.care.records.case import Case, Reason, Said, Unread
from bot.delivery.scripts import new_id
from bot.delivery.work import FOREVER, Batch, Work

LONGEST_TEXT = 1600  # characters kept of one message
_MOST_SAID = 300  # messages kept of one case: the earliest
_EMERGENCY_LEAD = 1e10  # seconds


async def open_case(work: Work, *, by_worker: bool = False) -> Case:
    """A blank case for the person whose turn it is. It is not saved yet."""
    assert work.contact
    return Case(
        id=await work.store.redis.incr(keys.LAST_CASE),
        person=work.person,
        number=work.contact.number,
        opened_at=work.now,
        channel=work.contact.line.channel.value,
        language=work.profile.get("language", "en"),
        by_worker=by_worker,
    )


def save(batch: Batch, case: Case, before: Case | None = None) -> None:
    """Store a case, and move it between indexes. `before` is the case as it was stored until now."""
    batch.write("SET", keys.case(case.id), batch.store.vault.seal(case.to_json()))
    _keep(batch, case.id, case.person)
    indexes = _indexes(batch, case)
    for index in _indexes(batch, before).keys() - indexes.keys() if before else ():
        batch.write("ZREM", index, case.id)
    for index, score in indexes.items():
        _index(batch, index, score, case.id, about=case.person)
    if case.village and not (before and before.village == case.village):
        index = keys.village_cases(batch.store, case.village)
        batch.write("HSET", keys.VILLAGES, index, batch.store.vault.seal(case.village))
    for worker in case.workers:
        batch.erase_later("DEL", keys.caseload(worker), about=worker, days=FOREVER)


def add_to_transcript(batch: Batch, case_id: int, person: str, said: Collection[Said]) -> None:
    seal = batch.store.vault.seal
    sealed = [seal([line.at, line.ours, line.text[:LONGEST_TEXT], line.media]) for line in said]
    batch.write("RPUSH", keys.transcript(case_id), *sealed)
    batch.write("LTRIM", keys.transcript(case_id), 0, _MOST_SAID - 1)
    _keep(batch, case_id, person)


def add_unread(batch: Batch, message: Unread, person: str) -> None:
    message_id = new_id()
    batch.write("SET", keys.unread(message_id), batch.store.vault.seal(message))
    batch.erase_later("DEL", keys.unread(message_id), about=person)
    _index(batch, keys.UNREAD, message.at, message_id, about=person)


def await_answer(batch: Batch, case: Case, worker: str) -> None:
    """List the case among the alerts that this worker's OK could mean."""
    _index(batch, keys.alerts_of(worker), batch.now, case.id, about=case.person)
    batch.erase_later("DEL", keys.alerts_of(worker), about=worker)


def _indexes(batch: Batch, case: Case) -> dict[str, float]:
    indexes = dict.fromkeys((keys.CASES, keys.village_cases(batch.store, case.village)), case.opened_at)
    if case.alert and case.alert.is_open:
        lead = _EMERGENCY_LEAD if case.alert.reason is Reason.EMERGENCY else 0
        indexes[keys.OPEN_ALERTS] = case.alert.raised_at + lead
    if case.outcome:
        indexes[keys.OUTCOMES] = case.opened_at
    if case.is_open:
        indexes.update(dict.fromkeys(map(keys.caseload, case.workers), case.opened_at))
    return indexes


def _index(batch: Batch, index: str, score: float, member: int | str, *, about: str) -> None:
    batch.write("ZADD", index, score, member)
    batch.erase_later("ZREM", index, member, about=about)


def _keep(batch: Batch, case_id: int, person: str) -> None:
    batch.erase_later("DEL", keys.case(case_id), keys.transcript(case_id), about=person)

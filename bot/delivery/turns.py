"""Works out one turn: keywords first, then the handler, then the guard. Commits nothing."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace

from redis import exceptions as redis_errors

from bot.channels.messages import Inbound
from bot.channels.provider import Provider
from bot.delivery.contact import Contact
from bot.delivery.events import Event, Handler
from bot.delivery.guard import Verdict, judge
from bot.delivery.inbox import Lease
from bot.delivery.notices import Keyword, Notices
from bot.delivery.work import Step, Work
from bot.storage.store import Store, key

log = logging.getLogger(__name__)

_MOST_ATTEMPTS = 5  # an event that has outlived this many workers is probably what kills them
_MOST_CRASHES = 2  # and when this many turns fail in a row, the saved conversation probably is
_OUTAGE = (redis_errors.ConnectionError, redis_errors.TimeoutError)


@dataclass(frozen=True)
class Turns:
    store: Store
    providers: Mapping[str, Provider]
    handler: Handler
    notices: Notices

    async def take(self, lease: Lease) -> list[Step]:
        """The steps to commit. Raises only when Redis is down, and the turn should be tried again."""
        try:
            event, at = lease.open_event(self.store.vault)
        except Exception:
            log.exception("An event could not be read, and was dropped")
            return []
        if lease.attempts > _MOST_ATTEMPTS:
            log.error("A turn was given up after %d workers failed to finish it.", _MOST_ATTEMPTS)
        else:
            try:
                work = self._work(lease, event, at)
                await asyncio.wait_for(self._handle(event, work), self.store.settings.timeout)
                if work.contact and work.contact.crashes:
                    work.contact = replace(work.contact, crashes=0)
                return await self._guarded(work, lease, event, at).steps()
            except _OUTAGE:
                raise
            except Exception:
                log.exception("A turn failed")
        return await self._guarded(self._rescue(lease, event, at), lease, event, at).steps()

    def _work(self, lease: Lease, event: Event, at: float) -> Work:
        vault, record = self.store.vault, lease.record
        contact = Contact.from_json(vault.open(record["contact"])) if record.get("contact") else None
        if isinstance(event, Inbound):
            contact = Contact.after(contact, event, at)
        work = Work(self.store, self.providers, lease.person, contact, prompted=isinstance(event, Inbound))
        work.opted_out = lease.opted_out
        work.state = vault.open(lease.state) if lease.state else {}
        work.profile = vault.open(record["profile"]) if record.get("profile") else {}
        return work

    def _blank_work(self, lease: Lease, event: Event, at: float) -> Work:
        """As `_work`, but starts afresh if the person's records are what cannot be read."""
        try:
            return self._work(lease, event, at)
        except Exception:
            return self._work(replace(lease, record={}, state=""), event, at)

    async def _handle(self, event: Event, work: Work) -> None:
        if not (isinstance(event, Inbound) and self._obey_keyword(event, work)):
            await self.handler.handle(event, work)

    def _obey_keyword(self, message: Inbound, work: Work) -> bool:
        keyword, language = self.notices.keyword(message.text) or (None, "en")
        if keyword is None or (keyword is Keyword.START and not work.opted_out):
            return False
        provider = self.providers.get(message.line.provider)
        # A provider that confirms for itself knows only the English words.
        confirmed = provider and message.line.channel in provider.answers_keywords and language == "en"
        if keyword is Keyword.FORGET:
            work.forget()
        else:
            work.opt_out(keyword is Keyword.STOP)
        if keyword is Keyword.FORGET or not confirmed:
            spoken = work.profile.get("language") if language == "en" else language
            work.reply(self.notices.say(keyword.value, spoken))
        return True

    def _rescue(self, lease: Lease, event: Event, at: float) -> Work:
        work = self._blank_work(lease, event, at)
        work.write("HINCRBYFLOAT", key("metrics"), "crashes", 1)
        if work.contact and isinstance(event, Inbound):
            work.contact = replace(work.contact, crashes=work.contact.crashes + 1)
            if work.contact.crashes >= _MOST_CRASHES:
                work.state = {}
            language = work.profile.get("language")
            if lease.attempts > _MOST_ATTEMPTS + 1:  # even the fallback has killed a worker
                work.reply(self.notices.say("trouble", language))
            else:
                work.reply(self.handler.fallback(event, language))
        return work

    def _guarded(self, work: Work, lease: Lease, event: Event, at: float) -> Work:
        if not isinstance(event, Inbound) or work.contact is None:
            return work
        contact = work.contact
        replies = [letter.message for letter in work.letters if letter.prompted]
        verdict, traffic = judge(contact.traffic, event.text, replies, at, self.store.settings.sender_limit)
        if verdict is Verdict.REFUSE and not self._is_consent(event):
            work = self._blank_work(lease, event, at)
        if verdict is not Verdict.ANSWER:
            work.letters = [letter for letter in work.letters if not letter.prompted]
            work.write("HINCRBYFLOAT", key("metrics"), "withheld", 1)
            if not contact.traffic.paused:
                name = "repeating" if verdict is Verdict.HUSH else "paused"
                work.reply(self.notices.say(name, work.profile.get("language")))
        work.contact = replace(contact, traffic=traffic)
        return work

    def _is_consent(self, message: Inbound) -> bool:
        """STOP and the like are obeyed even from someone who is over the limit."""
        return self.notices.keyword(message.text) is not None

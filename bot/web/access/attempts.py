"""Limits on guessing passwords.

They do not go by address, since everyone behind a proxy has the same one. A browser that has logged in
before counts its own attempts, so a stranger's guesses cannot shut a supervisor out of her alerts.
"""

from __future__ import annotations

import hmac
import secrets
from dataclasses import dataclass

from bot.storage.store import Store, key
from bot.web.access.accounts import Account, name_key

MOST_TRIES = 5
TRIES_SECONDS = 15 * 60
MOST_STRANGERS = 30  # attempts a minute from new browsers, whatever the name: each costs processor time


@dataclass(frozen=True)
class Attempt:
    store: Store
    name: str  # as typed
    account: Account
    badge: str  # the browser's cookie from an earlier login, if it has one

    async def wait(self) -> int:
        """Count this attempt. Returns 0 if it may go ahead, or else the seconds until one may."""
        strangers = key("console", "tries", "strangers")
        crowded = 0 if self._is_known else await self._count(strangers, MOST_STRANGERS, 60)
        return crowded or await self._count(self._tries, MOST_TRIES, TRIES_SECONDS)

    async def succeeded(self) -> str:
        """Forget the failures. Returns the badge by which to know this browser next time."""
        await self.store.redis.delete(self._tries)
        return self._badge_for(secrets.token_hex(8))

    @property
    def _is_known(self) -> bool:
        expected = self._badge_for(self.badge.partition(".")[0])
        return hmac.compare_digest(self.badge.encode(), expected.encode())

    @property
    def _tries(self) -> str:
        who = self.badge if self._is_known else name_key(self.store, self.name)
        return key("console", "tries", self.store.vault.person(f"console tries {self.account.salt} {who}"))

    def _badge_for(self, browser: str) -> str:
        return f"{browser}.{self.store.vault.person(f'console badge {self.account.salt} {browser}')}"

    async def _count(self, counter: str, most: int, seconds: int) -> int:
        async with self.store.redis.pipeline() as pipe:
            pipe.set(counter, 0, ex=seconds, nx=True)
            pipe.incr(counter)
            pipe.ttl(counter)
            _, count, left = await pipe.execute()
        return max(int(left), 1) if count > most else 0

"""A connection to Redis, with the key that protects what is in it."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import TypeVar

from redis import RedisError
from redis import exceptions as redis_errors
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from bot.settings import Settings
from bot.storage.private_redis import PrivateRedis
from bot.storage.vault import FORMAT, Vault, load_secret
from engine.errors import LakshanError

T = TypeVar("T")
Clock = Callable[[], float]  # seconds since 1970

PREFIX = "lakshan:"
DAY = 24 * 3600
STORE_DOWN = (RedisError, OSError, asyncio.TimeoutError)
_PATIENCE_SECONDS = 4  # a webhook must still have time to answer by itself


def key(*parts: object) -> str:
    """A Redis key of ours. Backups cover exactly the keys made here."""
    return PREFIX + ":".join(map(str, parts))


@dataclass(frozen=True)
class Store:
    redis: Redis[str]  # holds and returns text only
    vault: Vault
    settings: Settings
    clock: Clock = time.time

    @property
    def retention_seconds(self) -> int:
        return round(self.settings.retention_days * DAY)

    async def purge_files(self, *, wait: bool = False) -> None:
        """Redis's log keeps what was erased or has expired, until it is rewritten."""
        with suppress(redis_errors.ResponseError):  # a hosted Redis may forbid it
            while wait and await self._is_rewriting():
                await asyncio.sleep(0.05)
            if (await self.redis.info("persistence"))["aof_enabled"]:
                await self.redis.execute_command("BGREWRITEAOF")  # type: ignore[no-untyped-call]
            while wait and await self._is_rewriting():
                await asyncio.sleep(0.05)

    async def _is_rewriting(self) -> bool:
        info = await self.redis.info("persistence")
        return bool(info["aof_rewrite_in_progress"] or info["aof_rewrite_scheduled"])

    async def verify(self) -> None:
        """Refuse a store written under another secret, or by a later release. Mark a new one as ours."""
        async with self.redis.pipeline() as pipe:
            pipe.hsetnx(key("meta"), "fingerprint", self.vault.fingerprint)
            pipe.hsetnx(key("meta"), "format", FORMAT)
            pipe.hgetall(key("meta"))
            *_, meta = await pipe.execute()
        if meta["fingerprint"] != self.vault.fingerprint:
            raise LakshanError("LAKSHAN_SECRET is not the one that this Redis was first used with.")
        if int(meta["format"]) > FORMAT:
            raise LakshanError("This Redis was written by a later release of Lakshan: upgrade this one.")


def redis_url(settings: Settings) -> AbstractContextManager[str]:
    """REDIS_URL, or else the private Redis, which runs at least until the block ends."""
    return nullcontext(settings.redis_url) if settings.redis_url else PrivateRedis(settings.home).in_use()


@asynccontextmanager
async def connect(url: str, settings: Settings, clock: Clock = time.time) -> AsyncIterator[Store]:
    client = Redis.from_url(
        url,
        decode_responses=True,
        socket_timeout=_PATIENCE_SECONDS,
        socket_connect_timeout=_PATIENCE_SECONDS,
        # A pooled connection may date from before a restart of Redis. Our scripts are safe to repeat.
        retry=Retry(NoBackoff(), 1, (redis_errors.ConnectionError,)),
        retry_on_error=[redis_errors.ConnectionError],
    )
    try:
        yield Store(client, Vault(load_secret(settings)), settings, clock)
    finally:
        await client.connection_pool.disconnect()


def with_store(job: Callable[[Store], Awaitable[T]], settings: Settings | None = None) -> T:
    """Run an operator's job against the store, whether or not `serve` is running."""
    chosen = settings or Settings.from_env()

    async def run(url: str) -> T:
        async with connect(url, chosen) as store:
            await store.verify()
            return await job(store)

    with redis_url(chosen) as url, explained():
        return asyncio.run(run(url))


@contextmanager
def explained() -> Iterator[None]:
    """Turn a Redis that cannot be used into one line."""
    try:
        yield
    except RedisError as error:
        raise LakshanError(f"Cannot use Redis: start it, or check REDIS_URL. ({error})") from error

"""A backup is gzipped JSON lines: a header, one line for each Redis key, and a count.

It can be taken while the service runs. Values stay encrypted as they are in Redis.
"""

from __future__ import annotations

import base64
import gzip
import json
import os
import tempfile
import zlib
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import ResponseError

from bot.delivery.scripts import call
from bot.delivery.worker import live_workers
from bot.settings import Settings
from bot.storage.store import PREFIX, Store, connect, key
from bot.storage.vault import FORMAT, Vault, load_secret, secret_file, write_private
from engine.errors import LakshanError

_BATCH = 500
# Who holds which lease means nothing after a restore. It is rebuilt from each person's lists.
_LEASES = {"turns", "tickets", "workers", "purged"}
_LEASES |= {"waiting", "ready", "lines", "leases", "flying", "gates", "unsent"}
# Copied last, so that no message is restored along with a state that already counts it.
_QUEUES = {"inbox", "outbox", "send"}


async def back_up(url: str, settings: Settings, path: Path) -> int:
    """Returns the number of keys written."""
    async with connect(url, settings) as store, Redis.from_url(url) as binary:  # dumps are not text
        await store.verify()
        return await _write(store, binary, path)


async def _write(store: Store, binary: Redis[bytes], path: Path) -> int:
    header = {"lakshan_backup": FORMAT, "fingerprint": store.vault.fingerprint}
    if not store.settings.secret:  # a generated secret is lost with the disk, and the backup with it
        header["secret"] = load_secret(store.settings)
    count = 0
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = write_private(Path(folder, "backup"), "")
        with gzip.open(draft, "wt", compresslevel=1) as file:
            print(json.dumps(header), file=file)
            for queues in (False, True):
                async for row in _rows(store, binary, queues):
                    print(json.dumps(row), file=file)
                    count += 1
            print(json.dumps({"keys": count}), file=file)
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    return count


async def restore(url: str, settings: Settings, path: Path, *, overwrite: bool) -> int:
    """Returns the number of keys restored. A damaged file changes nothing."""
    header, count = _inspect(path)
    secret = settings.secret or header.get("secret") or load_secret(settings)
    if Vault(secret).fingerprint != header["fingerprint"]:
        raise LakshanError(f"Set LAKSHAN_SECRET to the secret that was in use when {path} was made.")
    async with connect(url, replace(settings, secret=secret)) as store:
        await _make_room(store, path, overwrite)
        if not settings.secret:
            write_private(secret_file(settings), secret)
        rows = islice(_lines(path), 1, count + 1)
        while batch := list(islice(rows, _BATCH)):
            async with store.redis.pipeline(transaction=False) as pipe:
                for name, expires, dump in batch:
                    pipe.restore(name, expires, base64.b64decode(dump), replace=True, absttl=True)
                await pipe.execute()
        for kind in ("inbox", "outbox"):
            async for name in store.redis.scan_iter(key(kind, "*"), count=_BATCH):
                await call(store, "requeue", name.rpartition(":")[2])
    return count


async def _make_room(store: Store, path: Path, overwrite: bool) -> None:
    if await live_workers(store):
        raise LakshanError("Stop `lakshan serve` on every machine before a restore.")
    if not overwrite:
        async for names in _keys(store):
            if any(_kind(name) not in {"meta", "metrics", *_LEASES} for name in names):
                raise LakshanError("This store already holds records: add --replace to erase them first.")
    for _, _, dump in (row for row in islice(_lines(path), 1, 2) if isinstance(row, list)):
        try:
            await store.redis.restore(key("trial"), 1, base64.b64decode(dump), replace=True)
        except ResponseError as error:
            raise LakshanError(f"{path} was made by a later Redis than this one: upgrade Redis.") from error
    async for names in _keys(store):
        await store.redis.unlink(*names)


def _inspect(path: Path) -> tuple[dict[str, Any], int]:
    try:
        lines = _lines(path)
        header, count, last = next(lines), -1, None
        if header["lakshan_backup"] > FORMAT:
            raise LakshanError(f"{path} was made by a later release of Lakshan: upgrade this one.")
        for last in lines:  # noqa: B007
            count += 1
        if last != {"keys": count}:
            raise EOFError
    except (OSError, EOFError, ValueError, LookupError, TypeError, StopIteration, zlib.error) as error:
        raise LakshanError(f"{path} is not a whole Lakshan backup.") from error
    return header, count


def _lines(path: Path) -> Iterator[Any]:
    with gzip.open(path, "rt") as file:
        yield from map(json.loads, file)


async def _rows(store: Store, binary: Redis[bytes], queues: bool) -> AsyncIterator[tuple[str, int, str]]:
    """Each key's name, its expiry in milliseconds since 1970 (or 0), and its value as Redis dumps it."""
    async for found in _keys(store):
        names = [name for name in found if _kind(name) not in _LEASES and (_kind(name) in _QUEUES) == queues]
        async with binary.pipeline(transaction=False) as pipe:
            for name in names:
                pipe.pttl(name)
                pipe.dump(name)
            answers = await pipe.execute()
        now = round(store.clock() * 1000)
        for name, left, dump in zip(names, answers[::2], answers[1::2], strict=True):
            if dump is not None:
                yield name, now + left if left >= 0 else 0, base64.b64encode(dump).decode()


async def _keys(store: Store) -> AsyncIterator[list[str]]:
    cursor = 0
    while True:
        cursor, names = await store.redis.scan(cursor, f"{PREFIX}*", _BATCH)
        if names:
            yield names
        if cursor == 0:
            return


def _kind(name: str) -> str:
    return name.split(":")[1]

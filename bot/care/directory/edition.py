"""A number that changes with the roster and the facilities, so that workers can keep both in memory."""

import asyncio
import secrets

from bot.delivery.work import Batch
from bot.storage.store import key

EDITION = key("directory_edition")
FRESH_SECONDS = 0.1  # a process looks at the number no more often than this


async def publish(batch: Batch) -> None:
    """Commit a change, and return once every later turn will see it."""
    batch.write("SET", EDITION, secrets.randbits(52))  # not a count, which a restore could repeat
    await batch.commit()
    await asyncio.sleep(FRESH_SECONDS)

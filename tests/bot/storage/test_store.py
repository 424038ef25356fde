import asyncio
from dataclasses import replace

import pytest
import redis
from cryptography.exceptions import InvalidTag
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.settings import Settings
from bot.storage.store import key, redis_url, with_store
from bot.storage.vault import Vault
from engine.errors import LakshanError
from tests.support.processes import free_port
from tests.support.server import lakshan


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.text(), st.text() | st.integers() | st.none()))
def test_a_sealed_record_opens_only_with_its_secret(record):
    sealed = Vault("one").seal(record)
    assert Vault("one").open(sealed) == record
    with pytest.raises(InvalidTag):
        Vault("two").open(sealed)


def test_what_the_first_release_stored_still_opens():
    vault = Vault("first release")
    assert vault.person("+919000000001") == "48bc93921abc5f130775a7d6"
    assert vault.open(
        "1.KlYxfcDXEzN--0h-SITj1snAxc6KvesmC5MSTGkc28G6eFKOTHX98MirfyipXElKBQBqN_LVOWVezs7h"
    ) == {"text": "জ্বর"}


@pytest.mark.parametrize("folder", ["home", "a long name, with a # and 100%" * 4])
def test_the_private_redis_keeps_its_data_and_stops_with_its_last_user(tmp_path, folder):
    home = Settings(tmp_path / folder)
    with redis_url(home) as url:
        with_store(lambda store: store.redis.set(key("kept"), "yes"), home)
        client = redis.Redis.from_url(url, decode_responses=True)
        assert client.config_get("appendfsync") == {"appendfsync": "always"}
        assert client.config_get("port") == {"port": "0"}
    with pytest.raises(redis.ConnectionError):
        client.ping()
    assert with_store(lambda store: store.redis.get(key("kept")), home) == "yes"
    assert (home.home / "secret").stat().st_mode & 0o077 == 0


async def test_commands_started_together_share_one_private_redis(tmp_path):
    runs = [lakshan("outbox", "list", settings={"LAKSHAN_HOME": str(tmp_path)}) for _ in range(3)]
    assert [run.stderr for run in await asyncio.gather(*runs)] == ["No message has failed.\n"] * 3
    assert not (tmp_path / "redis" / "pid").exists()


def test_another_secret_a_later_format_or_no_redis_is_refused(redis_server, tmp_path):
    def ping(**changes):
        ours = Settings(tmp_path, redis_url=redis_server.url, secret="one")
        return with_store(lambda store: store.redis.ping(), replace(ours, **changes))

    assert ping()
    with pytest.raises(LakshanError, match="LAKSHAN_SECRET"):
        ping(secret="two")
    with pytest.raises(LakshanError, match="REDIS_URL"):
        ping(redis_url=f"redis://127.0.0.1:{free_port()}")
    redis_server.client.hset(key("meta"), "format", 2)
    with pytest.raises(LakshanError, match="later release"):
        ping()

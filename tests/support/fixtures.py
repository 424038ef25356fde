"""Fixtures for any test that needs Redis or a provider."""

from contextlib import AsyncExitStack
from functools import partial

import pytest

from tests.support.echo import LANGUAGES, Echo
from tests.support.processes import RedisServer
from tests.support.rig import Rig
from tests.support.twilio import FakeTwilio


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis"), durable=False) as server:
        yield server


@pytest.fixture
def redis_server(shared_redis):
    """An empty Redis, with `.url` and a blocking `.client`."""
    shared_redis.client.flushall()
    return shared_redis


@pytest.fixture
async def twilio():
    async with FakeTwilio() as stand_in:
        yield stand_in


@pytest.fixture
async def start_rig(redis_server, tmp_path):
    """`rig = await start_rig(handler, languages, workers=1, SETTING="value")`"""
    async with AsyncExitStack() as stack:

        async def start(handler, languages, url=redis_server.url, **options):
            return await stack.enter_async_context(Rig(url, tmp_path, handler, languages, **options))

        yield start


@pytest.fixture
def echo():
    return Echo()


@pytest.fixture
def echo_rig(start_rig, echo):
    """As `start_rig`, with the `echo` handler."""
    return partial(start_rig, echo, LANGUAGES)

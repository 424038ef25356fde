import pytest

from actions.context import Helplines
from bot.handler import Triage
from tests.support.clinic import Clinic


@pytest.fixture
async def start_clinic(start_rig, engine, dialogue):
    """With no roster yet, at 10:00 on a Monday."""
    started = []

    async def start(**settings):
        rig = await start_rig(Triage(engine, dialogue, Helplines()), engine.corpus.languages, **settings)
        started.append(Clinic(rig, engine))
        await started[-1].go_to(10)
        return started[-1]

    yield start
    for each in started:
        each.check_every_sms()


@pytest.fixture
async def clinic(start_clinic):
    return await (await start_clinic()).staff()

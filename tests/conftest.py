import pytest

pytest_plugins = ["tests.support.fixtures"]


@pytest.fixture(scope="session")
def engine():
    from engine.store import load_engine

    return load_engine()


@pytest.fixture(scope="session")
def dialogue(engine):
    """The real Rasa model."""
    from bot.dialogue.runtime import Dialogue

    return Dialogue.load(engine)


@pytest.fixture
def phone(dialogue):
    from tests.support.phone import Phone

    return Phone(dialogue)

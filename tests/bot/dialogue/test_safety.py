import copy

import pytest

from bot.dialogue.runtime import Dialogue
from bot.dialogue.safety import safety_reply
from bot.dialogue.turn import Helplines, Incoming


@pytest.fixture
def broken(engine):
    def fail(*_, **__):
        raise RuntimeError("broken on purpose")

    broken = copy.copy(engine)
    broken.read = broken.assess = fail
    return broken


def test_a_rule_that_fires_gets_its_advice(engine):
    reply = safety_reply(engine, "দাদাকে সাপে কামড়েছে", helplines=Helplines(ambulance="112"))
    assert reply.urgent and reply.text.startswith("112-এ ফোন")


def test_a_lesser_rule_gets_its_first_aid_and_the_ambulance_number(engine):
    reply = safety_reply(engine, "a monkey bit my hand")
    assert not reply.urgent and all(word in reply.text for word in ("today", "soap", "108"))


@pytest.mark.parametrize("text", ["itching", "1", ""])
def test_anything_else_is_asked_to_try_again(engine, text):
    for reply in (safety_reply(engine, text), safety_reply(None, text)):
        assert not reply.urgent and reply.template == "try_again" and "108" in reply.text


@pytest.mark.parametrize(
    ("text", "start"),
    [("He is NOT breathing", "EMERGENCY"), ("papa behosh hain", "KHATRA"), ("जहर पी लिया", "108 पर")],
)
def test_danger_is_still_answered_when_the_engine_raises(broken, text, start):
    reply = safety_reply(broken, text)
    assert reply.urgent and reply.text.startswith(start)


async def test_a_turn_that_raises_replies_and_keeps_the_state(broken, phone):
    state = (await phone.reach_menu()).state
    turn = await Dialogue.load(broken).turn(state, Incoming("a snake bit him"), phone.now)
    assert turn.failed and turn.reply.urgent and turn.state == state


async def test_an_unreadable_state_fails_only_one_turn(dialogue):
    failed = await dialogue.turn({"version": 1, "slots": {"session": "{"}}, Incoming("cough"), 0)
    assert failed.failed and "108" in failed.reply.text
    assert (await dialogue.turn(failed.state, Incoming("cough"), 1)).asking

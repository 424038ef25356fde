import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.web.simulator.conversation import MOST_BUBBLES
from bot.web.simulator.examples import EXAMPLES
from bot.web.simulator.page import LONGEST_MESSAGE
from bot.web.wording import span
from engine.sms import sms_parts
from tests.support.web import Visitor

COMPLAINT = "male, 41 years old, fever and headache for 2 days, no cough"


@pytest.fixture
async def visitor(demo):
    visitor = Visitor(demo)
    await visitor.get("/")
    return visitor


def test_each_language_has_an_example_that_is_read_as_it(engine):
    assert {example.language for example in EXAMPLES} == set(engine.corpus.languages)
    for example in EXAMPLES:
        assessment = engine.diagnose(example.text)
        assert assessment.ranking and assessment.language == example.language, example


async def test_the_page_shows_what_the_dialogue_saw(visitor, phone, engine):
    turn = await phone.send(COMPLAINT)
    await visitor.post("/", text=COMPLAINT, channel="sms")
    best = turn.assessment.ranking[0]
    assert visitor.page.find_class("said")[-1].text == turn.reply.text
    assert f"{sms_parts(turn.reply.text)} SMS part" in visitor.texts("ours")[0]
    assert turn.asking.reason in visitor.texts("why")[0]
    assert (
        f"{engine.corpus.conditions[best.condition].name} {best.residual:.2f}" in visitor.texts("ranking")[0]
    )
    assert visitor.page.find_class("residual")[0][0].get("width") == f"{best.residual * 100:.1f}%"
    assert "Fever fever" in visitor.texts("present") and visitor.texts("denied") == ["Denied: Cough cough"]
    assert len(visitor.page.find_class("bags")[0].findall("p")) == len(turn.assessment.bags)
    assert "41 years" in visitor.texts("verdict")[0]


async def test_an_emergency_shows_its_rule_and_touches_no_record(rig, supervisor, redis_server, engine):
    def stored():
        return {
            name
            for name in redis_server.client.scan_iter()
            if name.split(":")[1] not in ("workers", "turns", "purged")
        }

    before = stored()
    await supervisor.get("/")
    await supervisor.post("/", text="a snake bit my uncle")
    assert "108" in supervisor.texts("urgent")[0]
    assert engine.corpus.rules[engine.diagnose("a snake bit my uncle").danger[0]].note in supervisor.text
    await supervisor.post("/", text="WORKER")
    await rig.settled()
    assert stored() == before and not rig.twilio.attempts


async def test_silence_brings_advice_and_the_conversation_goes_on(visitor):
    await visitor.post("/", text=COMPLAINT)
    await visitor.post("/", wait="")
    assert "20 minutes with no answer" in visitor.text and len(visitor.texts("ours")) == 2
    assert not visitor.page.xpath("//button[@name='wait']")
    await visitor.post("/", text="now he is unconscious")
    assert visitor.texts("urgent") and "41 years" in visitor.texts("verdict")[0]


@pytest.mark.parametrize("fields", [{"restart": ""}, {"example": "itchy eyes"}, {"text": "DELETE"}])
async def test_a_fresh_start_forgets_the_patient(visitor, fields):
    await visitor.post("/", text=COMPLAINT)
    await visitor.post("/", **fields)
    await visitor.post("/", text="my ear hurts")
    assert "41 years" not in visitor.texts("verdict")[0] and "Fever fever" not in visitor.texts("present")


@pytest.mark.parametrize("text", ["", "hello", "😀", "\u202e", "/restart"])
async def test_a_message_with_no_complaint_is_answered(visitor, text):
    await visitor.post("/", text=text)
    assert len(visitor.texts("ours")) == 1 and "Not a complaint" in visitor.text


async def test_an_altered_conversation_starts_again(visitor):
    await visitor.post("/", text="fever", conversation="e30.बदला")
    assert "That conversation has ended" in visitor.text


async def test_the_longest_conversation_still_fits_its_form(visitor):
    chance = random.Random(0)
    for _ in range(MOST_BUBBLES // 2 + 2):
        noise = "".join(chr(chance.randrange(0x20000, 0x2A000)) for _ in range(LONGEST_MESSAGE))
        assert (await visitor.post("/", text=noise)).status_code == 200
    assert len(visitor.texts("bubble")) == MOST_BUBBLES
    assert (await visitor.post("/", text=noise + "a")).status_code == 413


@settings(derandomize=True, max_examples=50)
@given(st.sampled_from([("day", 1, 60), ("month", 365 / 12, 23), ("year", 365, 120)]), st.data())
def test_an_age_is_shown_as_it_was_told(scale, data):
    unit, days, most = scale
    count = data.draw(st.integers(2, most))
    stored_years = round(count * days / 365, 4)
    assert span(stored_years * 365) == f"{count} {unit}s"

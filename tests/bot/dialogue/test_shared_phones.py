import pytest

from engine.assessment import Urgency
from tests.support.phone import DAY, HOUR


async def advised(phone, complaint, patient="58 years male"):
    await phone.send(complaint)
    return await phone.finish(patient)


@pytest.mark.parametrize("complaint", ["my 4 month old daughter has a cough", "4 mahine ki bacchi ko khansi"])
async def test_another_patient_inherits_nothing(phone, complaint):
    await advised(phone, "knee pain")
    turn = await phone.send(complaint)
    assert turn.new_case and turn.case == 2
    assert phone.findings.patient.age_years == pytest.approx(1 / 3, abs=0.02)
    assert "knee_pain" not in phone.findings.present and not phone.findings.absent


async def test_a_further_symptom_within_a_day_is_about_the_same_patient(phone):
    assert (
        await advised(phone, "my baby has a runny nose", "25 days old")
    ).assessment.urgency < Urgency.EMERGENCY
    turn = await phone.send("now there is fever too", after=5 * HOUR)
    assert turn.case == 1 and turn.reply.urgent


async def test_a_complaint_days_later_starts_clean(phone):
    await phone.reach_menu()
    turn = await phone.send("itching", after=2 * DAY)
    assert (
        turn.case == 2 and "fever" not in phone.findings.present and phone.findings.patient.age_years is None
    )


async def test_the_next_complaint_brings_its_own_language(phone):
    await advised(phone, "घुटने में दर्द है")
    assert (await phone.send("দাঁতে ব্যথা")).language == "bn"


async def test_the_language_carries_over_when_a_message_gives_no_clue(phone):
    await advised(phone, "घुटने में दर्द है")
    assert (await phone.send("🙏", after=3 * DAY)).language == "hi"


@pytest.mark.parametrize(("answer", "case"), [("yes", 1), ("no", 2)])
async def test_in_doubt_we_ask_whose_symptom_it_is(phone, answer, case):
    await advised(phone, "knee pain")
    question = await phone.send("my father has itching")
    assert question.asking.kind == "other" and not question.done
    assert (await phone.send(answer)).case == case
    assert "itching" in phone.findings.present
    assert ("knee_pain" in phone.findings.present) == (case == 1)


async def test_a_danger_sign_does_not_wait_for_that_question(phone):
    await advised(phone, "knee pain")
    assert (await phone.send("my father is unconscious")).reply.urgent


async def test_a_different_age_while_we_ask_is_a_correction(phone):
    await phone.reach_menu()
    turn = await phone.send("sorry, age is 14 years")
    assert turn.case == 1 and phone.findings.patient.age_years == 14


@pytest.mark.parametrize("text", ["thanks", "Rampur", "1", "we are going to the doctor"])
async def test_small_talk_after_advice_changes_nothing(phone, text):
    advice = await advised(phone, "knee pain")
    turn = await phone.send(text)
    assert turn.done and not turn.advised and turn.assessment == advice.assessment

import pytest

from engine.assessment import Urgency
from engine.reading.alarm import Alarm
from engine.reading.phrases import PhraseFinder


@pytest.fixture(scope="module")
def passage(engine):
    finder = PhraseFinder(engine.corpus)
    return lambda text: finder.find(text, "en")[0]


@pytest.fixture(scope="module")
def alarm(passage):
    """Learns that one made-up word means an emergency, and another does not."""
    places = [f"in the {a}{b}zq" for a in "bcdfghjklmnp" for b in "aeiouyrstv"]
    return Alarm(
        (passage(f"my father got {word} {place}"), word == "zorbled")
        for place in places
        for word in ("zorbled", "quimpy")
    )


def test_it_learns_from_examples_alone(alarm, passage):
    assert alarm.sounds(passage("my father got zorbled"))
    assert not alarm.sounds(passage("my father got quimpy"))


@pytest.mark.parametrize("text", ["father zorbled", "it got zorbled in the", "my father got zorbled " * 10])
def test_it_is_silent_on_what_is_too_short_too_long_or_about_nobody(alarm, passage, text):
    assert not alarm.sounds(passage(text))


def test_with_few_examples_it_never_sounds(passage):
    text = passage("my father got zorbled")
    assert not Alarm([(text, True)] * 5).sounds(text)
    assert not Alarm([]).sounds(text)


def test_it_makes_an_emergency_through_a_rule_and_reports_no_symptom_of_its_own(engine):
    examples = (
        text for language in engine.corpus.languages.values() for text, grave in language.examples if grave
    )
    assessment = next(
        found
        for found in map(engine.diagnose, examples)
        if found.danger == ("sounds_urgent",) and not found.findings.present
    )
    assert assessment.urgency is Urgency.EMERGENCY

import pytest

from engine.sms import sms_parts


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("a" * 160, 1),
        ("a" * 161, 2),
        ("a" * 307, 3),
        ("a" * 159 + "[", 2),
        ("क" * 70, 1),
        ("ক" * 135, 3),
        ("a" * 70 + "’", 2),
        ("🙂" * 36, 2),
    ],
    ids=lambda value: str(value)[-2:],
)
def test_parts_follow_the_alphabet_and_the_length(text, parts):
    assert sms_parts(text) == parts

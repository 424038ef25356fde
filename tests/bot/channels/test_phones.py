import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.channels.phones import canonical


@pytest.mark.parametrize(
    "written",
    [
        "+919812345678",
        "whatsapp:+919812345678",
        "919812345678",
        "9812345678",
        "098123 45678",
        "0091-98123-45678",
        " (+91) 98123.45678 ",
        "९८१२३४५६७८",
        "৯৮১২৩৪৫৬৭৮",
    ],
)
def test_every_usual_spelling_is_the_same_number(written):
    assert canonical(written, strict=True) == "+919812345678"


@pytest.mark.parametrize("written", ["", "JD-OFFERS", "1800FLOWERS", "56070", "98123", "9.81235E+09"])
def test_names_short_codes_and_damaged_numbers_are_not_people(written):
    assert canonical(written) is None


def test_an_opaque_id_is_kept_as_it_is():
    assert canonical("whatsapp:IN.7Kq20019812345678") == "IN.7Kq20019812345678"


@settings(derandomize=True, deadline=None)
@given(st.text() | st.text("+0123456789 -", min_size=8, max_size=15))
def test_canonical_is_stable(written):
    number = canonical(written)
    assert number is None or canonical(number) == number

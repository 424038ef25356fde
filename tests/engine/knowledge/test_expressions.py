import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.knowledge.expressions import Expression


@pytest.mark.parametrize(
    ("text", "facts", "holds"),
    [
        ("fever and (rash or fit)", {"fever": 1, "fit": 1}, True),
        ("fever and (rash or fit)", {"rash": 1, "fit": 1}, False),
        ("count(fever, rash, fit) >= 2", {"rash": 1, "fit": 1}, True),
        ("2 <= age_months < 60", {"age_months": 2}, True),
        ("2 <= age_months < 60", {"age_months": 60}, False),
        ("age < 5", {}, False),
        ("age >= 5", {}, False),
    ],
)
def test_an_expression_reads_as_it_is_written(text, facts, holds):
    assert Expression.parse(text).holds(facts) is holds


@pytest.mark.parametrize(
    "text", ["not fever", "", "fever and", "age", "fever > 1", "open('x')", "a.b", "age == 3"]
)
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match=r"cannot understand|is not"):
        Expression.parse(text)


NAMES = st.sampled_from(["a", "b", "c", "d"])
LOGIC = st.recursive(
    NAMES,
    lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from(["and", "or"]), inner),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None)
@given(LOGIC, st.sets(NAMES))
def test_logic_agrees_with_python(text, present):
    assert Expression.parse(text).holds(dict.fromkeys(present, 1.0)) == eval(
        text, {name: name in present for name in "abcd"}
    )

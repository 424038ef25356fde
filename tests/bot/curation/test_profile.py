import subprocess
import sys

import pytest
from click.testing import CliRunner

from bot.cli.main import main
from bot.curation.names import ConditionNames


@pytest.fixture
def show(engine, monkeypatch):
    monkeypatch.setattr("engine.store.load_engine", lambda overlay: engine)
    return lambda *arguments: CliRunner().invoke(main, ["corpus", "show", *arguments], catch_exceptions=False)


def test_show_lists_symptoms_by_weight_and_plots_them(tmp_path):
    command = [sys.executable, "-m", "bot", "corpus", "show", "Scrub", "Typhus", "--plot", "gaps.svg"]
    lines = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()
    weights = {line.split()[0]: float(line.split()[1]) for line in lines[5:]}
    assert "black_scab" in list(weights)[:5]
    assert list(weights.values()) == sorted(weights.values(), reverse=True)
    assert "black scab" in (tmp_path / "gaps.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["maleriya"], "No condition is named"),
        (["tuberclosis"], "tuberculosis?"),
        (["gout", "--plot", "a.b"], ".png"),
    ],
)
def test_a_mistake_is_one_line(show, arguments, message):
    result = show(*arguments)
    assert (result.exit_code, len(result.output.splitlines())) == (1, 1)
    assert message in result.output


def test_names_are_read_as_people_type_them(engine):
    names = ConditionNames(engine.corpus)
    typed = ["Kala-Azar", "chicken pox", "2. Heart Attack", "Ménière’s disease", "22q11", "???"]
    assert list(map(names.id_for, typed)) == [
        *("kala_azar", "chickenpox", "heart_attack", "menieres_disease", "condition_22q11", "")
    ]
    assert all(names.id_for(id_) == id_ for id_ in engine.corpus.conditions)

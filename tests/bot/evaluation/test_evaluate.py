import csv
import re
import sys

import pytest
from click.testing import CliRunner
from matplotlib.image import imread

from bot.cli.main import main


@pytest.fixture
def evaluate(engine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # The command never loads Rasa, but other tests do, and matplotlib would consult its TensorFlow stand-in.
    monkeypatch.delitem(sys.modules, "tensorflow", raising=False)
    monkeypatch.setattr("engine.store.load_engine", lambda overlay: engine)
    return lambda *arguments: CliRunner().invoke(main, ["evaluate", *arguments], catch_exceptions=False)


def test_the_sample_gives_a_report_and_every_plot(evaluate, tmp_path):
    result, folder = evaluate("--sample"), tmp_path / "sample-evaluation"
    assert (folder / "report.md").read_text("utf-8") in result.stdout
    assert str(folder) in result.output
    for method in ("NNSD-SRC as published", "k-NN", "Lakshan without BoS"):
        assert f"| {method} " in result.stdout
    plots = list(folder.glob("*.png"))
    assert len(plots) == 5 and all(imread(plot).std() > 0 for plot in plots)
    rows = list(csv.DictReader((folder / "by-case.csv").read_text("utf-8").splitlines()))
    right = sum(row["first_three"].split("|")[0] in row["conditions"].split("|") for row in rows)
    assert re.search(rf"\(top-1\).* {right} of 36 ", result.stdout)


def test_a_small_file_is_scored_and_clears_an_earlier_experiment(evaluate, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/roc-methods.png").touch()
    (tmp_path / "a.csv").write_text("text,condition,urgency\na snake bit my uncle,Snakebite,emergency\n")
    result = evaluate("a.csv", "--out", "out")
    assert re.search(r"Emergencies missed .* 0 of 1 ", result.stdout)
    assert "too few cases" in result.stdout
    assert not (tmp_path / "out/roc-methods.png").exists()
    assert "uncle" not in result.output + (tmp_path / "out/by-case.csv").read_text()


@pytest.mark.parametrize("labels", ['"conditions": "gout"', '"conditions": []', '"urgency": "soon"'])
def test_a_file_that_the_engine_cannot_read_still_gets_a_report(evaluate, tmp_path, labels):
    (tmp_path / "a.jsonl").write_text(f'{{"text": "good morning", {labels}}}')
    assert re.search(r"(No condition ranked|Under-triage).* 1 of 1 ", evaluate("a.jsonl").stdout)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ((), "either a FILE or --sample"),
        (("missing.csv",), "missing.csv: No such file"),
        (("by-case.csv", "--out", "."), "would overwrite it"),
        (("--sample", "--out", "by-case.csv"), "by-case.csv: File exists"),
    ],
)
def test_mistakes_are_explained(evaluate, tmp_path, arguments, reason):
    (tmp_path / "by-case.csv").write_text("text,conditions\nfever,malaria\n")
    result = evaluate(*arguments)
    assert result.exit_code != 0 and reason in result.output

import doctest
from pathlib import Path

import engine as package

PAGE = Path(__file__).parents[2] / "docs" / "api.md"


def test_the_documented_examples_run():
    result = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


def test_every_public_name_exists_and_is_documented():
    page = PAGE.read_text(encoding="utf-8")
    for name in package.__all__:
        assert getattr(package, name).__name__ == name and name in page

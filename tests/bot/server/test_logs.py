import logging

import pytest

from bot.server.logs import DiscreetFormatter


@pytest.mark.parametrize(("logger", "words"), [("bot.delivery", "A turn failed"), ("rasa.core", "a rash")])
def test_a_failure_is_located_but_never_quoted(caplog, logger, words):
    try:
        int(" ".join(["a", "rash"]))
    except ValueError:
        logging.getLogger(logger).exception(words)
    line = DiscreetFormatter().format(caplog.records[0])
    assert "ValueError" in line and "test_logs.py" in line and "a rash" not in line

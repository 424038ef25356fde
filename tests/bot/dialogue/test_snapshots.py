"""Whole conversations, word for word. In their files `>` starts a message, and `...` stands for any text:
whatever depends on the ranking, which changes with the corpus."""

import re
from pathlib import Path

import pytest

FILES = sorted(Path(__file__).with_name("conversations").glob("*.txt"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
async def test_conversation(phone, file):
    for exchange in re.split(r"^> ?", file.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        text, _, expected = exchange.rstrip().partition("\n")
        reply = (await phone.send(text)).reply.text
        pattern = ".*".join(map(re.escape, expected.split("...")))
        assert re.fullmatch(pattern, reply, re.DOTALL), f"> {text}\n{reply}"

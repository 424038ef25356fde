"""The conversation on standard input and output."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Iterator

from bot.dialogue.runtime import Dialogue
from bot.dialogue.turn import Incoming, State

_CHANNELS = ("sms", "whatsapp")


async def chat_in_words(dialogue: Dialogue) -> None:
    print(
        "Say what is wrong, in English, Hindi or Bengali. MENU lists commands; Ctrl-D ends.", file=sys.stderr
    )
    state = None
    for line in _lines(prompt="> " if sys.stdin.isatty() else ""):
        turn = await dialogue.turn(state, Incoming(line), time.time())
        state = turn.state
        _write(turn.reply.text + "\n")


async def chat_in_json(dialogue: Dialogue) -> None:
    """One line out for each line in. A bad line gets an `error`, and the other conversations go on."""
    states: dict[str, State] = {}
    for number, line in enumerate(_lines(), 1):
        if not line:
            continue
        try:
            sender, message = _parse(line)
        except ValueError as error:
            _write(json.dumps({"error": f"line {number}: {error}"}))
            continue
        turn = await dialogue.turn(states.get(sender), message, time.time())
        states[sender] = turn.state
        result = {
            "reply": turn.reply.text,
            "done": turn.done,
            "assessment": turn.assessment.to_json(),
            "asking": turn.asking and turn.asking.to_json(),
        }
        _write(json.dumps(result, ensure_ascii=False))


def _parse(line: str) -> tuple[str, Incoming]:
    match json.loads(line):
        case {"sender": str() | int() as sender, "text": str(text), **rest}:
            channel = rest.get("channel") or "sms"
            if channel not in _CHANNELS:
                raise ValueError('"channel" must be "sms" or "whatsapp"')
            # JSON can spell half a character, which no phone can send.
            return str(sender), Incoming(text.encode(errors="replace").decode(), channel)
    raise ValueError('expected {"sender": "...", "text": "..."}')


def _lines(prompt: str = "") -> Iterator[str]:
    while True:
        print(prompt, end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.buffer.readline()):
            return
        yield line.decode("utf-8-sig", errors="replace").strip()


def _write(text: str) -> None:
    sys.stdout.buffer.write(text.encode() + b"\n")
    sys.stdout.flush()

"""One person's side of a conversation, with a clock that the test moves."""

import json

from bot.dialogue.turn import Context, Incoming

MINUTE, HOUR, DAY = 60, 3600, 86400


class Phone:
    def __init__(self, dialogue, context=None):
        self.dialogue = dialogue
        self.context = context or Context()
        self.now = 1_800_000_000.0
        self.turns = []

    @property
    def last(self):
        return self.turns[-1]

    @property
    def findings(self):
        return self.last.assessment.findings

    async def send(self, text, *, after=10, **message):
        self.now += after
        turn = await self.dialogue.turn(self._stored(), Incoming(text, **message), self.now, self.context)
        assert not turn.failed
        self.turns.append(turn)
        return turn

    async def wait(self, seconds):
        self.now += seconds
        if turn := await self.dialogue.time_out(self._stored(), self.now, self.context):
            self.turns.append(turn)
        return turn

    async def reach_menu(self, complaint="fever and headache", patient="41 years male"):
        """Talk until a question offers several symptoms, whichever they are."""
        await self.send(complaint)
        while len(self.last.asking.symptoms) < 2:
            await self._answer(patient)
        return self.last

    async def finish(self, patient="41 years male"):
        """Deny whatever is asked, until the advice comes."""
        while not self.last.done:
            assert len(self.turns) < 40
            await self._answer(patient)
        return self.last

    async def _answer(self, patient):
        await self.send({"patient": patient, "duration": "2 days"}.get(self.last.asking.kind, "no"))

    def _stored(self):
        return json.loads(json.dumps(self.last.state)) if self.turns else None

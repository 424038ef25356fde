"""Sends messages through real processes while killing them, and checks that nothing is lost or doubled.

python -m benchmarks.faults [--messages 5000] [--seed 1]

The seed fixes the messages and the series of faults. Where each fault lands depends on timing.
"""

import argparse
import asyncio
import itertools
import json
import os
import random
import re
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

import aiohttp
import psutil

from benchmarks.load import conversation, new_number
from bot.storage.store import key
from tests.support.processes import RedisServer, until
from tests.support.server import Server
from tests.support.twilio import LOST, FakeTwilio, message_fields

PHONES_AT_ONCE = 20
WORKERS = 3
TIMEOUT_SECONDS = 4
PROVIDER_FAULTS = {None: 94, (500, 20500): 3, (429, 20429): 1, LOST: 2}
VIOLATIONS = (
    "lost",
    "applied twice",
    "out of order",
    "unanswered",
    "replies out of order",
    "unexplained repeats",
)


class FaultRun:
    def __init__(self, seed, twilio, redis, server):
        self.twilio, self.redis, self.server = twilio, redis, server
        self.chances = {
            use: random.Random(f"{seed} {use}") for use in ("talk", "webhook", "provider", "kill")
        }
        self.counts = Counter(dict.fromkeys(VIOLATIONS, 0))
        self.acknowledged = defaultdict(list)  # each person's message ids, in order
        self.answers_lost = set()  # when the provider took a message and never said so
        self.killed_at = {}
        twilio.fault = self.provider_fault

    def provider_fault(self, sent):
        [fault] = self.chances["provider"].choices(list(PROVIDER_FAULTS), PROVIDER_FAULTS.values())
        if fault == LOST:
            self.answers_lost.add(sent.at)
        if fault:
            self.counts["provider time-outs" if fault == LOST else "provider refusals"] += 1
        return fault

    async def run(self, messages):
        chance = self.chances["talk"]
        last_words = ["thank you", "now he is unconscious", "also some itching"]
        scripts = (
            [*conversation(chance), *chance.choices(last_words, k=4)] for _ in range(-(-messages // 10))
        )
        talking = asyncio.gather(*(self.talk(scripts) for _ in range(PHONES_AT_ONCE)))
        await self.kill_until(talking)
        await talking
        await until(lambda: not self.redis.client.exists(key("tickets"), key("unsent")), timeout=180)
        for number in self.acknowledged:
            self.check(number)
        return self.counts

    async def talk(self, scripts):
        """Without waiting for replies, so that each person's messages pile up."""
        chance = self.chances["webhook"]
        for script in scripts:
            number = new_number()
            for text in script:
                fields, copies = message_fields(number, text), 2 if chance.random() < 0.1 else 1
                await asyncio.gather(*(self.post_until_stored(fields) for _ in range(copies)))
                self.acknowledged[number].append(fields["MessageSid"])
                self.counts.update({"acknowledged": 1, "repeated webhooks": copies - 1})
                await asyncio.sleep(chance.uniform(0, 0.4))

    async def post_until_stored(self, fields):
        while True:
            with suppress(aiohttp.ClientError):
                if (await self.twilio.post(fields))[0] == 204:
                    return
            await asyncio.sleep(0.2)

    async def kill_until(self, talking):
        chance = self.chances["kill"]
        for victim in itertools.cycle(["worker", "Redis", "worker", "web", "worker"]):
            await asyncio.wait([talking], timeout=chance.uniform(0.5, 2))
            if talking.done():
                return
            self.counts[f"{victim} kills"] += 1
            if victim == "Redis":
                self.redis.kill()
                await asyncio.sleep(chance.uniform(0.1, 1))
                await asyncio.to_thread(self.redis.start)
            elif living := self.living(victim):
                pid = chance.choice(living)
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
                self.killed_at.setdefault(pid, time.monotonic())

    def living(self, kind):
        children = {child.pid for child in psutil.Process(self.server.process.pid).children()}
        return [pid for pid in self.server.pids(kind) if pid in children]

    def check(self, number):
        expected = self.acknowledged[number]
        journal = [json.loads(entry) for entry in self.redis.client.lrange(key("journal", number), 0, -1)]
        applied = [message_id for message_id, _, _ in journal]
        self.counts["lost"] += len(set(expected) - set(applied))
        self.counts["applied twice"] += sum(turn != n for n, (_, turn, _) in enumerate(journal, 1))
        self.counts["applied twice"] += len(applied) - len(set(applied))
        self.counts["out of order"] += applied != [each for each in expected if each in applied]

        copies = defaultdict(list)
        arrivals = []
        for sent in self.twilio.sent:
            if sent.to == number and (mark := re.search(r"#(\d+) @(\d+)$", sent.text)):
                arrivals.append(int(mark[1]))
                copies[int(mark[1])].append((sent.at, int(mark[2])))
        self.counts["replies"] += len(copies)
        self.counts["replies out of order"] += arrivals != sorted(arrivals)
        last_urgent = max((turn for _, turn, urgent in journal if urgent), default=0)
        for _, turn, urgent in journal:
            if not copies[turn]:
                self.counts[
                    "replaced by an emergency" if turn < last_urgent and not urgent else "unanswered"
                ] += 1
            for at, pid in copies[turn][:-1]:
                self.counts[self.reason_for_repeat(at, pid)] += 1

    def reason_for_repeat(self, at, pid):
        if at in self.answers_lost:
            return "repeats: the provider never answered"
        if self.killed_at.get(pid, float("inf")) - at < TIMEOUT_SECONDS:
            return "repeats: the answer died with its worker"
        return "unexplained repeats"


async def fault_run(folder, messages, seed):
    """What happened, as counts. Those named in VIOLATIONS must be 0."""
    command = (sys.executable, "-m", "benchmarks.fault_server")
    with RedisServer(folder / "redis") as redis:
        settings = {"REDIS_URL": redis.url, "LAKSHAN_TIMEOUT": str(TIMEOUT_SECONDS)}
        settings["PYTHONPATH"] = str(Path(__file__).parents[1])
        async with FakeTwilio() as twilio, Server(folder, twilio, WORKERS, command, **settings) as server:
            return await FaultRun(seed, twilio, redis, server).run(messages)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        counts = asyncio.run(fault_run(Path(scratch), arguments.messages, arguments.seed))
    for name in sorted(counts, key=lambda name: (name in VIOLATIONS, name.lower())):
        print(f"{counts[name]:>6}  {name}")
    sys.exit(any(counts[name] for name in VIOLATIONS))


if __name__ == "__main__":
    main()

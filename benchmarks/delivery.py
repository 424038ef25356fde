"""Times `lakshan serve` from signed webhook to reply, beside stock `rasa run`. See docs/speed.md.

python -m benchmarks.delivery [--stock VENV] [--workers N]
"""

import argparse
import asyncio
import json
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import aiohttp
import psutil

from benchmarks.load import PEOPLE_AT_ONCE, conversation, new_number, throughput, timed_turn
from bot.storage.store import key
from tests.support.processes import RedisServer, free_port, until
from tests.support.server import Server
from tests.support.twilio import ACCOUNT, SMS_NUMBER, TOKEN, FakeTwilio

MB = 1e6
STOCK_PATH = "/webhooks/twilio/webhook"


def show(name, value):
    print(f"{name:<44}{value}", flush=True)


def cpu_seconds(pids):
    return sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids)


async def measure(name, twilio, pids, conversations, **options):
    """The median of three rounds, after a warm-up."""
    await throughput(twilio, 1, **options)
    before = cpu_seconds(pids)
    rounds = [await throughput(twilio, conversations, seed=random.random(), **options) for _ in range(3)]
    cpu_ms = (cpu_seconds(pids) - before) * 1000 / sum(each.turns for each in rounds)
    middle = sorted(rounds, key=lambda each: each.per_second)[1]
    waits = f"median {middle.median_ms:.0f} ms, 95% {middle.p95_ms:.0f} ms"
    show(name, f"{middle.per_second:.0f} turns/s; {waits}; {cpu_ms:.1f} ms CPU a turn")
    return middle.per_second


async def late_turn_against_early(twilio):
    """People on their 10th turn and people on their 300th take it alternately, with the same words."""
    chance = random.Random(1)

    def cycle():
        first, second = conversation(chance), conversation(chance)
        return ["start again", *first[:4], "start again", *second[:4]]

    async def talk(number, texts):
        for text in texts:
            await timed_turn(twilio, number, text)

    pairs = [(new_number(), new_number(), cycle()) for _ in range(2 * PEOPLE_AT_ONCE)]
    await asyncio.gather(*(talk(old, (script * 30)[:-1]) for _, old, script in pairs))
    await asyncio.gather(*(talk(new, script[:-1]) for new, _, script in pairs))
    times = {10: [], 300: []}
    for index, (new, old, script) in enumerate(pairs):
        for turn, number in [(10, new), (300, old)][:: 1 if index % 2 else -1]:
            times[turn].append(await timed_turn(twilio, number, script[-1]) * 1000)
    early, late = statistics.median(times[10]), statistics.median(times[300])
    show("One turn alone: the 10th, the 300th", f"{early:.1f} ms, {late:.1f} ms ({late / early:.2f} times)")


def store_sessions(client, count):
    """Copy a real person's records, each copy with a timer still to fire."""
    person = next(client.scan_iter(key("state", "*"))).rpartition(":")[2]
    with client.pipeline(transaction=False) as pipe:
        for number in range(count):
            for kind in ("state", "person"):
                pipe.copy(key(kind, person), key(kind, f"{number:024x}"))
            pipe.zadd(key("timers"), {f"{number:024x}:later": time.time() + 86400})
            if number % 2000 == 0:
                pipe.execute()
        pipe.execute()


async def lakshan(folder, twilio, workers):
    with RedisServer(folder / "redis") as redis:
        server = Server(folder, twilio, workers, REDIS_URL=redis.url, LAKSHAN_SENDER_LIMIT="100000")
        async with server:
            pass  # builds the models if need be
        async with server:
            family = psutil.Process(server.process.pid).children()
            pids = [redis.process.pid, *(process.pid for process in family)]
            show("Lakshan: ready in", f"{server.seconds_to_start:.1f} s")
            empty = redis.client.info()["used_memory"]
            speed = await measure(f"Lakshan, workers: {workers}", twilio, pids, 8)
            grown = redis.client.info()["used_memory"] - empty
            show("Redis for each new six-turn conversation", f"{grown / (25 * PEOPLE_AT_ONCE) / 1000:.1f} kB")
            before = redis.client.info()["used_memory"]
            store_sessions(redis.client, 100_000)
            show("Redis for 100,000 sessions", f"{(redis.client.info()['used_memory'] - before) / MB:.0f} MB")
            await until(lambda: not redis.client.info()["aof_rewrite_in_progress"], timeout=120)
            await measure("Lakshan, with 100,000 sessions stored", twilio, pids, 8)
            await late_turn_against_early(twilio)
            worker = psutil.Process(server.pids("worker")[-1]).memory_full_info()
            shared = sum(
                each.memory_full_info().pss for each in [psutil.Process(server.process.pid), *family]
            )
            show("A worker: resident, its own", f"{worker.rss / MB:.0f} MB, {worker.uss / MB:.0f} MB")
            show("All of Lakshan's processes", f"{shared / MB:.0f} MB")
            assert not redis.client.hget(key("metrics"), "crashes"), server.log
    return speed


@contextmanager
def running(command, **options):
    process = subprocess.Popen(list(map(str, command)), **options)
    try:
        yield process
    finally:
        for child in psutil.Process(process.pid).children(recursive=True):
            child.kill()
        process.kill()
        process.wait()


async def answers(url):
    try:
        async with aiohttp.request("GET", url) as response:
            return response.status == 200
    except aiohttp.ClientError:
        return False


async def stock_rasa(folder, twilio, venv):
    shutil.copytree(Path(__file__).parent / "stock_rasa", folder)
    port, action_port, python = free_port(), free_port(), venv.absolute() / "bin" / "python"
    with ExitStack() as stack:
        redis = stack.enter_context(RedisServer(folder / "redis", durable=False))
        store = {"type": "redis", "url": "127.0.0.1", "port": redis.port}
        endpoints = {"action_endpoint": {"url": f"http://127.0.0.1:{action_port}/webhook"}}
        endpoints |= {"tracker_store": store, "lock_store": store | {"db": 1}}
        login = {"account_sid": ACCOUNT, "auth_token": TOKEN, "twilio_number": SMS_NUMBER}
        (folder / "endpoints.yml").write_text(json.dumps(endpoints))
        (folder / "credentials.yml").write_text(json.dumps({"stand_in.StandInTwilio": login}))
        quiet = {"RASA_TELEMETRY_ENABLED": "false", "SANIC_HOST": "127.0.0.1", "LOG_LEVEL": "ERROR"}
        log = stack.enter_context((folder / "log").open("w"))
        options = {
            "cwd": folder,
            "env": os.environ | twilio.environment | quiet,
            "stdout": log,
            "stderr": log,
        }
        subprocess.run([python, "-m", "rasa", "train"], check=True, **options)

        actions = [python, "-m", "rasa_sdk", "--actions", "toy_actions", "--port", action_port]
        action_server = stack.enter_context(running(actions, **options))
        await until(lambda: answers(f"http://127.0.0.1:{action_port}/health"), timeout=120)
        started, twilio.webhook_url = time.monotonic(), f"http://127.0.0.1:{port}"
        rasa = stack.enter_context(
            running([python, "-m", "rasa", "run", "--interface", "127.0.0.1", "--port", port], **options)
        )
        await until(lambda: answers(twilio.webhook_url), timeout=240)
        show("Stock Rasa: ready in", f"{time.monotonic() - started:.1f} s")
        pids = [redis.process.pid, rasa.pid, action_server.pid]
        speed = await measure("Stock Rasa", twilio, pids, 2, path=STOCK_PATH)
        assert sum(sent.text == "See a health worker." for sent in twilio.sent) == 7 * PEOPLE_AT_ONCE
        show("Stock Rasa: resident", f"{psutil.Process(rasa.pid).memory_info().rss / MB:.0f} MB")
    return speed


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stock", type=Path, help="a Python 3.10 environment with rasa==3.6.21 installed")
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        async with FakeTwilio() as twilio:
            ours = await lakshan(Path(scratch, "lakshan"), twilio, arguments.workers)
        if arguments.stock:
            async with FakeTwilio() as twilio:
                theirs = await stock_rasa(Path(scratch, "stock"), twilio, arguments.stock)
            show("Lakshan against stock Rasa", f"{ours / theirs:.1f} times")


if __name__ == "__main__":
    asyncio.run(main())

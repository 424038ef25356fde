"""Times `lakshan cases export`, and finds its peak memory, as cases grow. See docs/health-workers.md.

python -m benchmarks.export [--cases N]
"""

import argparse
import asyncio
import os
import subprocess
import tempfile
import time
from pathlib import Path

from bot.settings import Settings
from bot.storage.store import connect
from tests.support.processes import RedisServer
from tests.support.seeding import seed_cases
from tests.support.server import LAKSHAN, clean_environment

FEW = 1000
MOST_GROWTH_MB = 20


def export(settings):
    """The rows written, the seconds and CPU seconds taken, and the most megabytes resident."""
    started = time.perf_counter()
    command = [*LAKSHAN, "cases", "export", "--phones", "--text"]
    process = subprocess.Popen(command, env=clean_environment(settings), stdout=subprocess.PIPE)
    rows = sum(1 for _ in process.stdout) - 1
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return rows, time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


async def main(cases):
    with tempfile.TemporaryDirectory() as folder, RedisServer(Path(folder, "redis"), durable=False) as redis:
        settings = {"LAKSHAN_HOME": folder, "REDIS_URL": redis.url}
        export(settings)  # builds the engine, if it is not cached
        print("| Cases | Seconds | CPU seconds | Peak MB | MB in Redis |\n|---|---|---|---|---|")
        peaks = []
        for more, total in ((FEW, FEW), (cases - FEW, cases)):
            async with connect(redis.url, Settings.from_env(settings)) as store:
                await seed_cases(store, more)
            rows, seconds, cpu, peak = export(settings)
            assert rows == total
            stored = redis.client.info("memory")["used_memory"] / 2**20
            print(f"| {rows:,} | {seconds:.1f} | {cpu:.1f} | {peak:.0f} | {stored:.0f} |", flush=True)
            peaks.append(peak)
    if peaks[1] - peaks[0] > MOST_GROWTH_MB:
        raise SystemExit("The export's memory grows with the number of cases.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=100_000)
    asyncio.run(main(parser.parse_args().cases))

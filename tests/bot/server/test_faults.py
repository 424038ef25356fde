"""The short form of benchmarks/faults.py."""

from benchmarks.faults import VIOLATIONS, fault_run


async def test_kills_repeats_and_refusals_lose_nothing_and_double_nothing(tmp_path):
    counts = await fault_run(tmp_path, messages=400, seed=1)
    assert counts["acknowledged"] == 400
    assert all(counts[fault] for fault in ("worker kills", "Redis kills", "provider time-outs"))
    assert {name: counts[name] for name in VIOLATIONS} == dict.fromkeys(VIOLATIONS, 0)

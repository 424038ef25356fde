"""Redis, and what keeps its contents private."""

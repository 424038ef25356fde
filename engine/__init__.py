"""Text in, assessment out. Start at `engine.store.load_engine` and `engine.triage.Engine`."""

"""Exactly one turn for each message: inbox, timers and outbox. Knows nothing of triage."""

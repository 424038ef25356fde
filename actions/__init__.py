"""Rasa custom actions: slots in, engine call, events out. No I/O."""

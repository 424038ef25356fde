"""The Rasa conversation: its training data, its model, and the runtime that takes one turn."""

from bot.dialogue.adaptation import before_importing_rasa

before_importing_rasa()

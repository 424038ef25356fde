"""The web pages: the simulator, and the supervisor's console."""

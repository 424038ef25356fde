"""A phone on the screen, beside what the engine sees. It has no store, so it can alert and record nothing."""

"""The corpus as Python objects: its model, its loader and its checks."""

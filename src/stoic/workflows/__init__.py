"""Durable workflows: ordinary async code whose steps and waits are logged. Start at `engine.py`."""

"""The agent that users hold, which puts runs together from the folders below it."""

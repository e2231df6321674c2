"""Keeps agents going unattended, on one machine or many. Start reading at `supervisor.py`."""

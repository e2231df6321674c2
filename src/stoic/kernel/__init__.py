"""What an agent knows and what it does next, with no I/O. Start reading at `state.py`."""

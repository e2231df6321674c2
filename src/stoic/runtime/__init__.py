"""Performs what the kernel decides. Start reading at `driver.py`."""

"""Runs today's rules over the calls that a store has logged. No model is asked, and no tool runs."""

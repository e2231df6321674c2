"""For your own tests."""

from stoic.testing.scripted import ScriptedModel, call
from stoic.testing.store_contract import check_store

__all__ = ["ScriptedModel", "call", "check_store"]

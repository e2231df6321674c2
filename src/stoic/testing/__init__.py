"""For your own tests."""

from stoic.agent.replay import ReplayMismatch
from stoic.testing.fake_host import FakeHost
from stoic.testing.replaying import replay
from stoic.testing.scripted import ScriptedModel, call
from stoic.testing.store_contract import check_store

__all__ = ["FakeHost", "ReplayMismatch", "ScriptedModel", "call", "check_store", "replay"]

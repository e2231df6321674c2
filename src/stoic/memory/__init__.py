"""What an agent remembers."""

from stoic.memory.dream_store import DreamResult, DreamStore, SessionRecord
from stoic.memory.entries import Entry, Provenance, Scope

__all__ = ["DreamResult", "DreamStore", "Entry", "Provenance", "Scope", "SessionRecord"]

"""What an agent remembers."""

from stoic.memory.dream_store import DreamResult, DreamStore, SessionRecord
from stoic.memory.entries import Entry, Provenance, Scope
from stoic.memory.journal import Journal

__all__ = ["DreamResult", "DreamStore", "Entry", "Journal", "Provenance", "Scope", "SessionRecord"]

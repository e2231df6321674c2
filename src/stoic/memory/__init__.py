"""What an agent remembers."""

from stoic.memory.entries import DreamResult, DreamStore, Entry, Provenance, Scope, SessionRecord
from stoic.memory.journal import Journal

__all__ = ["DreamResult", "DreamStore", "Entry", "Journal", "Provenance", "Scope", "SessionRecord"]

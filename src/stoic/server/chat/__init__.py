"""Speaks the protocols of chat front ends.

a request ─▶ Post ─▶ Thread.take ─▶ the log ─▶ Transcript ─▶ items ─▶ a protocol's encoder
"""

from stoic.server.chat.ag_ui import RunInput
from stoic.server.chat.ai_sdk import ChatRequest
from stoic.server.chat.own_route import Chats

__all__ = ["ChatRequest", "Chats", "RunInput"]

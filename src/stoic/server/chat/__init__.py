"""Speaks the protocols of chat front ends.

a request ─▶ Post ─▶ Thread.take ─▶ the log ─▶ Transcript ─▶ items ─▶ a protocol's encoder
"""

from typing import TYPE_CHECKING

from stoic._util.lazy import on_first_use

if TYPE_CHECKING:
    from stoic.server.chat.ag_ui import RunInput
    from stoic.server.chat.ai_sdk import ChatRequest
    from stoic.server.chat.own_route import Chats
else:  # `stoic acp` reads a transcript too, and needs no FastAPI.
    __getattr__ = on_first_use(__name__, RunInput="ag_ui", ChatRequest="ai_sdk", Chats="own_route")

__all__ = ["ChatRequest", "Chats", "RunInput"]

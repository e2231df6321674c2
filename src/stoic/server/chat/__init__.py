"""Speaks the protocols of chat front ends.

a request ─▶ Post ─▶ Thread.take ─▶ the log ─▶ Transcript ─▶ items ─▶ a protocol's encoder
"""

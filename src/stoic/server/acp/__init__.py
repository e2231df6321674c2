"""Offers an agent to an editor, over the Agent Client Protocol. `stoic.acp` is the other direction.

a request ─▶ Host ─▶ EditorSession ─▶ Agent.start ─▶ the log ─▶ SessionView ─▶ session/update
                          └─▶ Asker ─▶ a permission request or a form ─▶ the inbox
"""

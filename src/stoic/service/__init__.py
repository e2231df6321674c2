"""`stoic.toml`, and the agents that it describes."""

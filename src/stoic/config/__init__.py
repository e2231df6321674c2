"""`stoic.toml`: `schema` reads and checks the file, and `build` makes the agents that it describes."""

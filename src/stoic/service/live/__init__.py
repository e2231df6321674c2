"""`stoic doctor --live`: asks a real model what an agent would ask it, and says what held."""

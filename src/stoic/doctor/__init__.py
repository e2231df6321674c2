"""`stoic doctor`: `offline` checks the setup, and `live` tries a real model."""

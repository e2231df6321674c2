"""Isolation runs a program under bubblewrap. `policy` describes it, and `bubblewrap` puts it together."""

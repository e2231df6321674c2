"""What users hold. It assembles the parts of the floors below."""

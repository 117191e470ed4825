"""The authority: it alone deals, judges moves and keeps games."""

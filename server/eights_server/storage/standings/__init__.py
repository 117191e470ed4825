"""Who has played and won how often, and their ratings: all worked out from stored matches."""

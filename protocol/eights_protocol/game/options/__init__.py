"""The options from which rules are made, the values that they take, and the presets."""

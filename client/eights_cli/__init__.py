"""The `eights` command. It is the one place that wires the library, server and arena together."""

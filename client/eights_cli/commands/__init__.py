"""The subcommands of `eights`, a module each."""

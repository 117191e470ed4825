"""The rules of Crazy Eights. Nothing here knows of messages, clocks or a global random."""

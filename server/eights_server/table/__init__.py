"""A table, as a state machine without I/O.

Requests and ticks go in; journal entries and messages come out, the entry always first. The
clock, the shuffler and the means to think are passed in as a House, so solo play, LAN play,
recovery and simulation all run this same code.
"""

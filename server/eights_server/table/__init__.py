"""One table, as a state machine that knows no socket, session or store.

`Table` is the only way in. It takes a request or the time, and gives back `Effects`. Its parts
(seating, barring, dealer, timers) each own their state, and none of them calls back into it.
"""

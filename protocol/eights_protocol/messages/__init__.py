"""Every message on the wire: `requests` go from client to server, and `replies` come back.

Unknown fields, and for clients unknown types and event kinds, are ignored, so additions need no
new version. docs/protocol.md describes each message, and a test keeps it in step.
"""

# Version 2 is the same wire. A client that offers it knows the house rules that version 1 lacks.
VERSIONS = (1, 2)

"""Every message on the wire: `requests` go from client to server, and `replies` come back.

Unknown fields, and for clients unknown types and event kinds, are ignored, so additions need no
new version. docs/protocol.md describes each message, and a test keeps it in step.
"""

VERSIONS = (1,)

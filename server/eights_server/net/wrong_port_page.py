"""What a browser is shown if it is pointed at the game's port. It tells nothing of this server."""

_REQUEST_START = b"GET /"  # As the length of a frame, this would be far over the limit.

_BODY = b"""<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Crazy Eights</title>
<h1>Crazy Eights</h1>
<p>This is the port for terminals and bots, so a browser cannot play here.
<p><b>To play in a browser,</b> scan the host's QR code, or ask them for the link.
The host gets both by starting the server with <code>eights serve --web</code>.
<p><b>To play in a terminal,</b> run <code>eights join</code> with this address.
"""

WRONG_PORT_PAGE = (
    b"HTTP/1.1 400 Bad Request\r\n"
    b"Content-Type: text/html; charset=utf-8\r\n"
    b"Content-Security-Policy: default-src 'none'\r\n"
    b"Content-Length: %d\r\n"
    b"Connection: close\r\n\r\n%b"
) % (len(_BODY), _BODY)


def may_be_browser(opening: bytes) -> bool:
    return _REQUEST_START.startswith(opening[: len(_REQUEST_START)])


def is_browser(opening: bytes) -> bool:
    return opening.startswith(_REQUEST_START)

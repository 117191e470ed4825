"""What a browser is shown if it is pointed at the game's port. It tells nothing of this server."""

from base64 import b64encode
from hashlib import sha256

_REQUEST_START = b"GET /"  # As the length of a frame, this would be far over the limit.

_STYLE = b"""
html { min-height: 100%; background: radial-gradient(at 50% 25%, #1d7757, #0f523b) }
body { max-width: 26rem; margin: auto; padding: 9vh 1.25rem 2rem; color: #fbf8ee;
  font: 100%/1.45 system-ui, sans-serif }
header { margin-bottom: 1.5rem; text-align: center }
h1, h2, i { font-family: Palatino, "Palatino Linotype", "Liberation Serif", serif }
h1 { margin: 1rem 0 .5rem; font-size: 2.4rem }
h2 { margin: 0; font-size: 1.2rem }
p { margin: .3rem 0 0 }
i { display: inline-block; width: 3.6rem; padding: .6rem 0; border-radius: .5rem; rotate: -9deg;
  background: #fffdf8; box-shadow: 0 1px 5px #0008; color: #1b1f23;
  font-size: 2rem; font-style: normal; font-weight: 700; line-height: 1 }
i + i { margin-left: -.7rem; color: #c4202f; rotate: 9deg }
section { margin-top: .75rem; padding: 1rem; border-radius: 1rem; background: #0004 }
code { color: #f6cb5f; font-size: 1.1em; white-space: nowrap }
@media (prefers-color-scheme: dark) {
  html { background: radial-gradient(at 50% 25%, #164737, #0a241c) } }
"""

_BODY = b"""<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Crazy Eights</title>
<style>%b</style>
<header>
<div aria-hidden="true"><i>8<br>&spades;&#xfe0e;</i><i>8<br>&hearts;&#xfe0e;</i></div>
<h1>Crazy Eights</h1>
<p>This is the port for terminals and bots, so a browser cannot play here.
</header>
<section>
<h2>To play in a browser</h2>
<p>Scan the host's QR code, or ask them for the link.
The host gets both by starting the server with <code>eights serve --web</code>.
</section>
<section>
<h2>To play in a terminal</h2>
<p>Run <code>eights join</code> with this address.
</section>
""" % (_STYLE,)

WRONG_PORT_PAGE = (
    b"HTTP/1.1 400 Bad Request\r\n"
    b"Content-Type: text/html; charset=utf-8\r\n"
    b"Content-Security-Policy: default-src 'none'; style-src 'sha256-%b'\r\n"
    b"Content-Length: %d\r\n"
    b"Connection: close\r\n\r\n%b"
) % (b64encode(sha256(_STYLE).digest()), len(_BODY), _BODY)


def may_be_browser(opening: bytes) -> bool:
    return _REQUEST_START.startswith(opening[: len(_REQUEST_START)])


def is_browser(opening: bytes) -> bool:
    return opening.startswith(_REQUEST_START)

"""Every limit and timeout, each beside its reason. The manual lists the same values."""

DEFAULT_PORT = 8808
SERVICE_TYPE = "_eights._tcp.local."

# Frames. A client's longest is a chat line; a server's is a page of 100 hands of 2,000 moves.
MAX_REQUEST_BYTES = 4 * 1024
MAX_REPLY_BYTES = 4 * 1024 * 1024
MAX_NESTING = 40  # Real messages nest 7 deep. Far deeper ones break repr and recursion.
MAX_REQUEST_ITEMS = 64  # In one array or map: the decoder allocates for what a header claims.
MAX_REPLY_ITEMS = 8 * 1024  # A whole hand's events, at up to three for each of 2,000 moves.

# Text, in characters.
MAX_NAME_LENGTH = 32
MAX_CHAT_LENGTH = 400
MAX_PASSWORD_LENGTH = 200

# Seconds.
HELLO_TIMEOUT = 10
HEARTBEAT_INTERVAL = 5
SILENCE_TIMEOUT = 20  # Three heartbeats may be lost, and a dead link is still noticed within 30.
LATE_HEARTBEAT = 2  # Past its own interval, before the table is told that a player is silent.
GRACE_PERIOD = 30  # A table waits this long for you: time to unlock a phone or rejoin Wi-Fi.
READING_TIMEOUT = 30  # A hand's result waits this long for someone who has walked off.
LINK_CODE_TIMEOUT = 10 * 60  # Time to start a laptop and install the client.
IDLE_TABLE_TIMEOUT = 5 * 60  # With no player there and no match in progress.
EVENING_TIMEOUT = 12 * 60 * 60  # The same, if a person has a place: their phone may be locked.
PAUSED_MATCH_TIMEOUT = 14 * 24 * 60 * 60  # Outlasts a weekly card night that skips a week.
DEFAULT_PACE = 0.8
MAX_PACE = 10
MIN_TURN_CLOCK = 1  # With less, a table could play itself flat out.
MAX_TURN_CLOCK = 60 * 60

# Capacity: 2,500 tables of eight with room to spare. One machine may bring a fleet of bots.
MAX_CONNECTIONS = 25_000
MAX_CONNECTIONS_PER_ADDRESS = 1_024
MAX_TABLES = 5_000
MAX_TABLES_PER_ADDRESS = 512
MAX_WATCHERS = 64  # At one table; each arrival is announced to all the others.
MAX_BARRED = 64  # Remembered at one table; the earliest are forgotten. `table` names them all.
MAX_ASKING = 16  # Waiting for the host's consent, likewise.
KEPT_CHAT_LINES = 20  # At one table, for whoever comes or comes back: about a phone's screenful.
MAX_TAKEOVERS = 32  # In one match. Its table stores who held each seat, and a match may be endless.
MAX_MERGED_DEVICES = 500  # In one player's record: a new address every week for ten years.
MAX_CLAIMS = 10_000  # Answers to "Are you Bo?". Whoever gave an earlier one may be asked again.
MAX_KEPT_RULES = 12  # Under names, for one player: a list that fits a phone.
MAX_KEPT_RULES_PER_ADDRESS = 500  # A classroom of forty. Tokens are free, so they bound nothing.
MAX_KEPT_RULES_IN_ALL = 10_000  # And as many of hosts' last rules. Each takes under a kilobyte.
MAX_QUEUED_BYTES = 512 * 1024  # For a client that does not read: some 3,000 updates.
MAX_QUEUED_BYTES_IN_ALL = 32 * 1024 * 1024  # Past it, the clients with most queued are closed.

# Requests other than legal moves, for one client, however often it reconnects.
REQUESTS_PER_SECOND = 50
REQUEST_BURST = 500
HEAVY_REQUEST_COST = 5  # For all but a few, since they reach other people or read a lot.

# The same for all clients at one address, which may be a classroom of forty behind a router.
ADDRESS_REQUESTS_PER_SECOND = 2_000
ADDRESS_REQUEST_BURST = 20_000

# Messages other than moves that one address can make one table hear. Loopback is no exception.
TABLE_MESSAGES_PER_SECOND = 50
TABLE_MESSAGE_BURST = 450
TABLE_MESSAGE_RESERVE = 50  # For the host, and for resuming a seat, in spite of a noisy neighbour.

# Wrong table codes, wrong link codes and wrong passwords, each counted apart, from one address.
GUESS_BURST = 20
GUESSES_PER_MINUTE = 10

# Reviews that the coach works out for one address, each about a second of a core. A repeat is free.
REVIEW_BURST = 48
REVIEWS_PER_MINUTE = 20

# Answers that could otherwise grow without end.
RECORD_PAGE_HANDS = 100
MAX_LISTED_TABLES = 200
MAX_LISTED_DEVICES = 50
MAX_STANDINGS_ROWS = 50
MAX_LISTED_MATCHES = 20
MAX_CHARTED_DEALS = 40
MAX_LISTED_GAMES = 20
MAX_TITLE_LENGTH = 200  # Characters, since one message may list 200 tables.

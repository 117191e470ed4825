// The WebSocket to the bridge, which comes back after any break. Nothing is ever sent twice: what
// is sent while it is down is dropped, and the bridge tells the whole state on each connection.

const CHECK_MS = 1000;
const SILENCE_MS = 5500; // The bridge says something every two seconds.
const FIRST_RETRY_MS = 150;
const LONGEST_RETRY_MS = 2000;

const openSocket = () => new WebSocket(`${location.origin.replace(/^http/, "ws")}/play`);

/** @param {string} key @param {(message: Message) => void} refuse called only if it is wrong */
export function checkKey(key, refuse) {
  const socket = openSocket();
  socket.onopen = () => socket.send(JSON.stringify({ type: "check_key", key }));
  socket.onmessage = (event) => refuse(JSON.parse(event.data));
}

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  #isWanted = false;
  #retryMs = FIRST_RETRY_MS;
  #retry = 0;
  #heardAt = 0; // By the wall clock, which goes on while a phone sleeps.
  #handlers;

  /** @param {{greeting: () => Outgoing, take: (message: Message) => void, lost: () => void}} handlers */
  constructor(handlers) {
    this.#handlers = handlers;
    setInterval(() => this.#socket && this.#check(), CHECK_MS);
    document.addEventListener("visibilitychange", () => this.#check());
    addEventListener("online", () => this.#check());
    addEventListener("pageshow", () => this.#check());
    addEventListener("pagehide", () => this.#drop());
  }

  open() {
    this.#isWanted = true;
    this.#drop();
    const socket = openSocket();
    this.#socket = socket;
    this.#heardAt = Date.now();
    socket.onopen = () => this.send(this.#handlers.greeting());
    socket.onclose = () => this.#retryLater();
    socket.onmessage = (event) => {
      this.#heardAt = Date.now();
      this.#retryMs = FIRST_RETRY_MS;
      this.#handlers.take(JSON.parse(event.data));
    };
  }

  close() {
    this.#isWanted = false;
    this.#drop();
  }

  /** @param {Outgoing} message @returns whether it was sent */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  /** A tab that nobody looks at waits until it is seen, and so takes the seat from no other. */
  #check() {
    if (!this.#isWanted || document.hidden) return;
    // A phone that wakes up may hold a socket that died without a word.
    if (!this.#socket || Date.now() - this.#heardAt > SILENCE_MS) this.open();
  }

  #retryLater() {
    this.#drop();
    this.#retry = setTimeout(() => this.#check(), this.#retryMs * (0.5 + Math.random()));
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
  }

  #drop() {
    clearTimeout(this.#retry);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
    this.#handlers.lost();
  }
}

// A bot that needs only docs/protocol.md: npm install, then node bot.mjs [HOST] [PORT] [TABLE].
// Without a table's code it opens one, and plays a house bot.
import { connect } from "node:net";
import { decode, encode } from "@msgpack/msgpack";

const [host = "127.0.0.1", port = "8808", code] = process.argv.slice(2);
const socket = connect({ host, port: Number(port), noDelay: true });
let unread = Buffer.alloc(0);
let seat, finished;

function send(message) {
  const body = encode(message);
  const length = Buffer.alloc(4);
  length.writeUInt32BE(body.length);
  socket.write(Buffer.concat([length, body]));
}

function fail(error) {
  console.error(error.message);
  process.exit(1);
}

function receive(message) {
  if (message.type === "table") seat = message.seat;
  if (message.type === "left" && !finished) fail(message);
  if (message.type === "error" && message.code !== "stale_move") fail(message);
  if (message.type !== "update" || finished) return;
  const move = message.legal.find((option) => !option.startsWith("8")) ?? message.legal[0];
  if (move) send({ type: "move", move, seq: message.seq });
  finished = message.events.find((event) => event.kind === "match_over");
  if (!finished) return;
  console.log(finished.winners.includes(seat) ? "won" : "lost");
  send({ type: "leave" });
  socket.end();
}

socket.on("close", () => finished || fail({ message: "the server hung up" }));
socket.on("error", fail).on("data", (data) => {
  unread = Buffer.concat([unread, data]);
  while (unread.length >= 4 && unread.length >= 4 + unread.readUInt32BE()) {
    const end = 4 + unread.readUInt32BE();
    receive(decode(unread.subarray(4, end)));
    unread = unread.subarray(end);
  }
});

send({ type: "hello", versions: [1], name: "Node", password: process.env.EIGHTS_PASSWORD });
const open = [{ type: "create", pace: 0 }, { type: "add_bot", level: "normal" }, { type: "start" }];
(code ? [{ type: "join", code }] : open).forEach(send);

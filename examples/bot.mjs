// A bot on the standard fetch and WebSocket, with no library and no rules of its own.
//
//   node examples/bot.mjs [SERVER [RACE_ID]]
//
// Without a race it plays a practice game. Node 20 needs --experimental-websocket.

const [server = "http://127.0.0.1:8000", givenRace] = process.argv.slice(2);
const api = `${server}/api/v1`;
const FINAL_CLOSE_CODES = [1009, 4401, 4403, 4404, 4409];

async function post(path, body, token) {
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const response = await fetch(api + path, { method: "POST", headers, body: JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error.message);
  return answer;
}

/** Only moves that cannot be made back again, so the game always ends. */
function choose({ legal, tableau }) {
  const turnsCardUp = (move) => {
    const [, from, count = 1] = move.match(/^t(\d)>t\d(?:x(\d+))?$/) ?? [];
    return from && tableau[from].down > 0 && tableau[from].up.length === Number(count);
  };
  return (
    legal.find((move) => move.endsWith(">f")) ??
    legal.find(turnsCardUp) ??
    legal.find((move) => move.startsWith("w>")) ??
    legal.find((move) => move === "d" || move === "r")
  );
}

function connect(raceId, token) {
  const socket = new WebSocket(`${api.replace(/^http/, "ws")}/races/${raceId}/ws`);
  const send = (message) => socket.readyState === socket.OPEN && socket.send(JSON.stringify(message));
  let over = false;

  function play(n, board) {
    const move = choose(board);
    send(move ? { type: "move", n: n + 1, move } : { type: "resign" });
  }

  function showIfOver({ status, seats }) {
    if (over || (status !== "finished" && status !== "cancelled")) return;
    over = true;
    if (status === "cancelled") throw new Error("The lobby was closed before the race began.");
    for (const { rank, player, foundation } of seats.toSorted((a, b) => a.rank - b.rank)) {
      console.log(`${rank}. ${player.name}: ${foundation} cards`);
    }
    console.log(`${api}/races/${raceId}/replay`);
    socket.close();
  }

  const handlers = {
    // Comes after every hello and at the start, so resuming needs no code of its own.
    state({ race, seat, n, board }) {
      const me = race.seats.find((taken) => taken.seat === seat);
      if (me.status === "playing") play(n, board);
      if (race.status === "waiting" && !me.ready) send({ type: "ready" });
      showIfOver(race);
    },
    ack: ({ n, board, status }) => status === "playing" && play(n, board),
    // Whatever the cause, a fresh state is a sound place to go on from.
    rejected: () => setTimeout(send, 500, { type: "hello", token }),
    race: ({ race }) => showIfOver(race),
    error: ({ message }) => console.error(message),
  };

  socket.onopen = () => send({ type: "hello", token });
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    handlers[message.type]?.(message);
  };
  socket.onclose = ({ code, reason }) => {
    if (over) return;
    if (FINAL_CLOSE_CODES.includes(code)) throw new Error(`Closed with ${code}: ${reason}`);
    setTimeout(connect, 1000, raceId, token);
  };
}

const name = `JS bot ${Math.random().toString(36).slice(2, 8)}`;
const { token } = await post("/players", { name, bot: true });
const race = givenRace
  ? await post(`/races/${givenRace}/join`, undefined, token)
  : await post("/races", { variant: "double-gold-rush", seats: 1, countdown_s: 0 }, token);
connect(race.id, token);

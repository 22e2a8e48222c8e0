// A boardgame.io game in which all play at once, on its in-memory store. It checks a move's number.
import { ActivePlayers, INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";
import { Server } from "boardgame.io/dist/cjs/server.js";

const race = {
  name: "race",
  // Its undo stack would otherwise grow with every move, and be copied.
  disableUndo: true,
  setup: ({ ctx }) => ({ played: Array(ctx.numPlayers).fill(0) }),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: {
    play: {
      // Seats never touch each other's cards, so a rival's move makes no move stale.
      ignoreStaleStateID: true,
      move: ({ G, playerID }, n, move) => {
        if (n !== G.played[playerID] + 1 || typeof move !== "string") return INVALID_MOVE;
        G.played[playerID] = n;
      },
    },
  },
};

// Its own `run` takes no host, and would listen on every interface.
const server = Server({ games: [race], origins: false });
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, done) => listen(port, "127.0.0.1", done);
await server.run(Number(process.argv[2]));

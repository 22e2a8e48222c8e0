// A Colyseus room that checks a move's number, acks it and tells the rivals. It stores nothing.
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

class Race extends Room {
  // There is no synchronised state, so no patch timer need run.
  patchRate = null;
  began = Date.now();
  events = [];

  onCreate({ seats }) {
    this.maxClients = seats;
    this.onMessage("move", (client, { n, move }) => {
      const player = client.userData;
      if (n !== player.moves.length + 1 || typeof move !== "string") {
        client.send("rejected", { n });
        return;
      }
      player.moves.push(move);
      const at_ms = Date.now() - this.began;
      client.send("ack", { n, move, at_ms });
      if (this.events.push({ seat: player.seat, n, at_ms }) === 1) {
        // At once when moves are few, and in shared frames under a backlog.
        setImmediate(() => this.tellRivals());
      }
    });
  }

  onJoin(client, { seat }) {
    client.userData = { seat, moves: [] };
  }

  tellRivals() {
    const gathered = this.events.splice(0);
    for (const client of this.clients) {
      const events = gathered.filter((event) => event.seat !== client.userData.seat);
      if (events.length > 0) client.send("moved", { events });
    }
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("race", Race);
await server.listen(Number(process.argv[2]), "127.0.0.1");

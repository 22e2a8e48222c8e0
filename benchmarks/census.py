"""`python -m benchmarks.census PORT ARGUMENTS`: run `rushdeck`, serving object counts on PORT.

Objects are counted on the heap, so one that has leaked counts too.
"""

import gc
import json
import socket
import sys
import threading
from collections import Counter

from rushdeck.cli import main

KINDS = {"tasks": "Task", "sockets": "SocketWire", "feeds": "RaceFeed", "cached seats": "LiveSeat"}


def read_counts() -> dict[str, int]:
    gc.unfreeze()
    gc.collect()
    counts = Counter(type(thing).__name__ for thing in gc.get_objects())
    return {what: counts[name] for what, name in KINDS.items()} | {
        "heap blocks": sys.getallocatedblocks()
    }


def answer(listener: socket.socket) -> None:
    while True:
        with listener.accept()[0] as connection:
            connection.sendall(json.dumps(read_counts()).encode())


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
    threading.Thread(target=answer, args=[listener], daemon=True).start()
    main(sys.argv[2:])

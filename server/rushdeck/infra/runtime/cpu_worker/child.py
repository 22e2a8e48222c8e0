"""The child's side: call what arrives on standard input, and answer on standard output.

It ends when its input does, so it does not outlive even a server that was killed.
"""

import contextlib
import os
import pickle
import signal
import sys

NICENESS = 10
LENGTH_BYTES = 4


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to deal with.
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            work, arguments = pickle.load(sys.stdin.buffer)
            answer = pickle.dumps(work(*arguments))
            sys.stdout.buffer.write(len(answer).to_bytes(LENGTH_BYTES) + answer)
            sys.stdout.buffer.flush()
    os._exit(0)  # An orderly exit would try again to flush to the server that has gone.


if __name__ == "__main__":
    main()

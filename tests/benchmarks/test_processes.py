import sys

from benchmarks.processes import Process, free_port

BURN = "import time\nwhile time.process_time() < 0.3: pass\nprint(flush=True)\ninput()"
PARENT = f"""
import socket, subprocess, sys, time
pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE)
ended, living = (subprocess.Popen([sys.executable, "-c", {BURN!r}], **pipes) for _ in range(2))
ended.communicate(b"\\n")
living.stdout.readline()
listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
time.sleep(600)
"""


async def test_cpu_counts_children_both_living_and_ended():
    port = free_port()
    process = Process([sys.executable, "-c", PARENT, str(port)], port, cores=None)
    try:
        await process.listening()
        assert process.cpu_s() >= 0.55
    finally:
        process.stop(kill=True)

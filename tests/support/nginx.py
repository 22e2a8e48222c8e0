"""nginx with the project's own configuration, in front of servers on loopback."""

import subprocess
from pathlib import Path

from tests.support.broker import wait_until_listening
from tests.support.programs import find_program, free_port

_BUFFERS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


class Nginx:
    """`ports` has the port on loopback for each upstream, such as "server1:8000"."""

    def __init__(self, configuration: Path, listen_port, ports, folder):
        self._program, self._folder = find_program("nginx"), folder
        self.port = free_port()
        changes = {f"server {name} ": f"server 127.0.0.1:{port} " for name, port in ports.items()}
        changes[f"listen {listen_port};"] = f"listen 127.0.0.1:{self.port};"
        changes["/tmp/nginx.pid"] = str(folder / "nginx.pid")
        # The usual places for these belong to root.
        paths = "".join(f"{kind}_temp_path {folder / kind};" for kind in _BUFFERS)
        changes["\nhttp {"] = "\nhttp {" + paths
        text = configuration.read_text()
        for old, new in changes.items():
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        (folder / "nginx.conf").write_text(text)

    def __enter__(self):
        self._process = subprocess.Popen(
            [self._program, "-e", "stderr", "-c", self._folder / "nginx.conf", "-g", "daemon off;"]
        )
        wait_until_listening(self.port, self._process)
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()

"""nginx with one of the project's own configurations, in front of servers on loopback."""

import subprocess

from tests.support.broker import wait_until_listening
from tests.support.programs import find_program

_BUFFERS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def whole_configuration(site, main="events {}"):
    """The least that nginx needs around a file that is meant for its `http` block."""
    return f"pid /tmp/nginx.pid;\n{main}\nhttp {{\naccess_log off;\n{site}\n}}"


class Nginx:
    """`changes` replaces the configuration's addresses and paths, and has it listen on `port`."""

    def __init__(self, configuration, changes, port, folder):
        self._program, self._port = find_program("nginx"), port
        self._file = folder / "nginx.conf"
        # The usual places for these belong to root.
        paths = "".join(f"{kind}_temp_path {folder / kind};" for kind in _BUFFERS)
        ours = {"/tmp/nginx.pid": str(folder / "nginx.pid"), "\nhttp {": "\nhttp {" + paths}
        for old, new in (changes | ours).items():
            assert configuration.count(old) == 1, old
            configuration = configuration.replace(old, new)
        self._file.write_text(configuration)

    def __enter__(self):
        self._process = subprocess.Popen(
            [self._program, "-e", "stderr", "-c", self._file, "-g", "daemon off;"]
        )
        wait_until_listening(self._port, self._process)
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()

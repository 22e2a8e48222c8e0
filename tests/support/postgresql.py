"""A PostgreSQL server of the tests' own, and a PgBouncer to put before it."""

import contextlib
import itertools
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import asyncpg

from tests.support.broker import wait_until_listening
from tests.support.programs import find_program, free_port


class Postgresql:
    """`durable=False` skips fsync, which no test can see short of a power cut.

    With `standby_of`, it is a streaming replica of that running server. `settings` are more lines
    for its configuration.
    """

    def __init__(self, durable=False, *, standby_of=None, settings=""):
        self._bin = (
            Path(find_program("initdb", also=["/usr/lib/postgresql/*/bin"])).resolve().parent
        )
        self._user = None
        self._names = (f"test_{number}" for number in itertools.count())
        self.folder = Path(tempfile.mkdtemp(prefix="rushdeck-pg-"))
        self.port = free_port()
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self._user = "nobody"
            shutil.chown(self.folder, self._user)
        if standby_of:
            source = f"--dbname={standby_of.url('postgres')}"
            self._run("pg_basebackup", source, "--write-recovery-conf", "--checkpoint=fast", "-N")
        else:
            self._run("initdb", "--username=rushdeck", "--auth=trust", "-N", "--encoding=UTF8")
        with (self.folder / "data" / "postgresql.conf").open("a") as file:
            file.write(
                f"port = {self.port}\nlisten_addresses = '127.0.0.1'\n"
                f"unix_socket_directories = ''\nfsync = {'on' if durable else 'off'}\n"
                + settings.format(folder=self.folder)
            )

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        if (self.folder / "data" / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log", str(self.folder / "log"))

    def stop(self, mode="immediate"):
        self._run("pg_ctl", "stop", "--wait", "--mode", mode)

    def promote(self):
        self._run("pg_ctl", "promote", "--wait")

    def start_as_standby(self):
        self.add_file("data/standby.signal", b"")
        self.start()

    def add_file(self, name, content):
        """A file in `folder` that only the server's user can read."""
        (path := self.folder / name).write_bytes(content)
        path.chmod(0o600)
        if self._user:
            shutil.chown(path, self._user)
        return path

    @contextlib.contextmanager
    def pgbouncer(self, url, *settings):
        """`url`, but through a PgBouncer that has its defaults and these lines."""
        program, port = find_program("pgbouncer"), free_port()
        lines = ["[databases]", f"* = host=127.0.0.1 port={self.port} user=rushdeck", "[pgbouncer]"]
        lines += ["listen_addr = 127.0.0.1", f"listen_port = {port}", "unix_socket_dir ="]
        file = self.add_file(
            "pgbouncer.ini", "\n".join([*lines, "auth_type = any", *settings]).encode()
        )
        with subprocess.Popen([program, "--quiet", file], user=self._user) as process:
            try:
                wait_until_listening(port, process)
                yield url.replace(f":{self.port}", f":{port}")
            finally:
                process.kill()

    def url(self, name):
        return f"postgresql://rushdeck@127.0.0.1:{self.port}/{name}"

    async def create_database(self, template="template0", options=""):
        """The URL of a new database."""
        name = next(self._names)
        await self._execute(f"CREATE DATABASE {name} TEMPLATE {template} {options}")
        return self.url(name)

    async def drop_database(self, url):
        await self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def dump(self, url):
        """The database as plain SQL."""
        sql = self._run_client("pg_dump", "--no-owner", "--no-privileges", url)
        # Only recent versions of psql know these two commands.
        return re.sub(rb"(?m)^\\(un)?restrict \w+\n", b"", sql)

    def restore(self, url, sql):
        self._run_client("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", url, stdin=sql)

    def _run_client(self, program, *arguments, stdin=None):
        done = subprocess.run([self._bin / program, *arguments], input=stdin, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    async def _execute(self, statement):
        conn = await asyncpg.connect(self.url("postgres"), ssl=False)
        try:
            await conn.execute(statement)
        finally:
            await conn.close()

    def _run(self, program, *arguments):
        command = [self._bin / program, *arguments, "--pgdata", self.folder / "data"]
        done = subprocess.run(
            command, user=self._user, cwd=self.folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr


@contextlib.asynccontextmanager
async def frozen_holding(url, race):
    """The locks of a server that was stopped while it edited the race."""
    conn = await asyncpg.connect(url, ssl=False)
    try:
        async with conn.transaction():
            await conn.execute("SELECT 1 FROM races WHERE id = $1 FOR UPDATE", race["id"])
            await conn.execute("SELECT 1 FROM seats WHERE race_id = $1 FOR UPDATE", race["id"])
            yield lambda: conn.fetchval("SELECT count(*) FROM pg_locks WHERE NOT granted")
    finally:
        await conn.close()

"""A PostgreSQL server of the tests' own."""

import itertools
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import asyncpg

from tests.support.programs import find_program, free_port


class Postgresql:
    """`durable=False` skips fsync, which no test can see short of a power cut."""

    def __init__(self, durable=False):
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
        self._run("initdb", "--username=rushdeck", "--auth=trust", "--no-sync", "--encoding=UTF8")
        with (self.folder / "data" / "postgresql.conf").open("a") as settings:
            settings.write(
                f"port = {self.port}\nlisten_addresses = '127.0.0.1'\n"
                f"unix_socket_directories = ''\nfsync = {'on' if durable else 'off'}\n"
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

    def url(self, name):
        return f"postgresql://rushdeck@127.0.0.1:{self.port}/{name}"

    async def create_database(self, template="template0"):
        """The URL of a new database."""
        name = next(self._names)
        await self._execute(f"CREATE DATABASE {name} TEMPLATE {template}")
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

"""Tokens kept between runs, so that a game resumes and a streak goes on."""

import os
import tempfile
from hashlib import sha256
from pathlib import Path

import click
import msgspec

from rushdeck.protocol import Credentials


class SavedPlayers:
    """One server's saved players. Each has a file, so concurrent commands overwrite nothing."""

    def __init__(self, config_dir: Path, server_url: str) -> None:
        self._folder = config_dir / "players" / _file_name(server_url)

    def find(self, name: str | None, *, bot: bool) -> Credentials | None:
        """The player of this name, or with no name, the one saved last."""
        for path in sorted(self._folder.glob("*.json"), key=os.path.getmtime, reverse=True):
            try:
                saved = msgspec.json.decode(path.read_bytes(), type=Credentials)
            except (OSError, ValueError, msgspec.DecodeError):
                continue
            named = name is None or saved.player.name.casefold() == name.strip().casefold()
            if named and saved.player.bot == bot:
                return saved
        return None

    def save(self, credentials: Credentials) -> None:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # A temporary file is made readable by its owner alone.
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
                file.write(msgspec.json.encode(credentials))
            os.replace(file.name, self._folder / f"{_file_name(credentials.player.id)}.json")
        except OSError as error:
            click.echo(
                f"Warning: cannot save your token in {self._folder}: {error.strerror}. "
                f"To be this player again, use --token {credentials.token}",
                err=True,
            )


def _file_name(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]

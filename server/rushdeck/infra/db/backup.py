"""A copy of a live SQLite file as it stood at one instant."""

import contextlib
import os
import sqlite3
import tempfile
from pathlib import Path

from sqlalchemy import URL

from rushdeck.infra.db.url import DatabaseError

_COMPANIONS = ("-wal", "-shm", "-lock", "-journal")


def existing_file(url: URL) -> Path:
    """The file of an SQLite URL, which opening would otherwise create."""
    path = Path(url.database or "")
    if not os.path.isfile(path):
        raise DatabaseError(f"There is no database at {path}.")
    return path


def back_up(url: URL, target: Path) -> None:
    """`target` appears only once it is whole, checked and on disk, and only its owner can read it.

    The copy is made inside one reading transaction, which holds up no writer.
    """
    source = existing_file(url)
    try:
        _check_target(source, target)
        handle, draft = tempfile.mkstemp(dir=target.parent, prefix=".rushdeck-", suffix=".partial")
        try:
            with open(handle, "wb") as file:
                _copy(source, draft)
                _check(draft)
                os.fsync(file.fileno())
            os.replace(draft, target)
        finally:
            Path(draft).unlink(missing_ok=True)
        _sync_folder(target.parent)
    except (sqlite3.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise DatabaseError(f"Cannot back up {source} to {target}: {cause}.") from None


def _check_target(source: Path, target: Path) -> None:
    if not target.parent.is_dir():
        raise DatabaseError(f"The folder {target.parent} does not exist.")
    if str(target.resolve()) in (f"{source.resolve()}{end}" for end in ("", *_COMPANIONS)):
        raise DatabaseError(f"{target} is part of the database itself.")
    if Path(f"{target}-wal").exists():  # SQLite would apply it to the new file.
        raise DatabaseError(f"{target} is a database in use, or one that was not closed.")


def _copy(source: Path, draft: str) -> None:
    with contextlib.closing(sqlite3.connect(source)) as live:
        if not live.execute("SELECT 1 FROM sqlite_master WHERE name = 'races'").fetchall():
            raise DatabaseError(f"{source} is not a Rushdeck database.")
        live.execute("VACUUM INTO ?", (draft,))


def _check(draft: str) -> None:
    with contextlib.closing(sqlite3.connect(draft)) as copy:
        (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(f"the copy is damaged ({verdict.splitlines()[-1]})")


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)

"""The folder in which workers keep their metrics, so that any one can report for all.

It is a temporary folder, which a cleaner may delete. prometheus_client would then go on writing to
the deleted files.
"""

import os
from pathlib import Path
from typing import Any, cast

from prometheus_client import values

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"


class _Value:
    """Stands for one of prometheus_client's file-backed values, which can then be replaced."""

    def __init__(self, files: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> None:
        self._arguments, self._options = arguments, options
        self.stored = files(*arguments, **options)

    def copy_to(self, files: Any) -> Any:
        copy = files(*self._arguments, **self._options)
        copy.set(self.stored.get())
        return copy

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stored, name)


class SharedMetrics:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(mode=0o700, exist_ok=True)
        self._files = _new_files()
        self._values: list[_Value] = []
        self._file_kinds: set[tuple[str, str | None]] = set()

    def new_value(self, kind: str, *arguments: Any, **options: Any) -> _Value:
        self._values.append(_Value(self._files, (kind, *arguments), options))
        self._file_kinds.add((kind, options.get("multiprocess_mode")))
        return self._values[-1]

    def restore(self) -> None:
        """Write this process's files again if any is gone. After an OSError, nothing changed."""
        if len(list(self.folder.glob(f"*_{os.getpid()}.db"))) >= len(self._file_kinds):
            return
        self.folder.mkdir(mode=0o700, exist_ok=True)
        # Anybody could have taken the name while it was free.
        if hasattr(os, "geteuid") and self.folder.lstat().st_uid != os.geteuid():
            raise PermissionError(f"{self.folder} belongs to another user")
        unused = files = _new_files()
        try:
            copies = [value.copy_to(files) for value in self._values]
            for value, copy in zip(self._values, copies, strict=True):
                value.stored = copy
            unused, self._files = self._files, files
        finally:
            unused.close_all_files()


def share_if_configured() -> SharedMetrics | None:
    """Call this before making any metric."""
    if not (folder := os.environ.get(FOLDER_VARIABLE)):
        return None
    shared = SharedMetrics(Path(folder))
    values.ValueClass = shared.new_value
    return shared


def _new_files() -> Any:
    """A class of values that opens its files afresh."""
    return cast(Any, values).MultiProcessValue()

"""Freezes a release: `python -m tests.release.freeze`.

The release is the commit of the checkout that `rushdeck` is imported from, which must be clean.
"""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import rushdeck
from rushdeck.cli import main
from tests.release import answers, commands, python_api
from tests.release.releases import CHECKSUMS, FOLDER, ROOT, sha256


def freeze(release, checkout, root=ROOT):
    """Writes the release's folder under `root`, and returns the checksum to pin."""
    folder = root / FOLDER / release
    if folder.exists():
        sys.exit(f"Release {release} is frozen already, and is never written again.")
    migrations = sorted(checkout.glob("migrations/versions/*.py"))
    schema = migrations[-1].name.partition("_")[0]
    databases = sorted(root.glob(f"tests/data/databases/{schema}.*"))
    if not databases:
        sys.exit(f"Keep the databases of schema {schema} first: see docs/simulation.md.")

    contents = {
        "answers.json": _entry_per_line(answers.describe()),
        "commands.json": _entry_per_line(commands.describe(main)),
        "python.json": _entry_per_line(python_api.describe(python_api.names_in_docs(checkout))),
    }
    for spec in sorted(checkout.glob("docs/specs/*.json")):
        contents[f"{spec.name}.gz"] = gzip.compress(spec.read_bytes(), mtime=0)
    folder.mkdir(parents=True)
    for name, content in contents.items():
        (folder / name).write_bytes(content)

    checksums = {path.relative_to(checkout): sha256(path) for path in migrations}
    checksums |= {path.relative_to(root): sha256(path) for path in [*databases, *folder.iterdir()]}
    lines = [f"{checksums[path]}  {path.as_posix()}\n" for path in sorted(checksums)]
    (folder / CHECKSUMS).write_bytes("".join(lines).encode())
    return sha256(folder / CHECKSUMS)


def _entry_per_line(entries):
    lines = [f"{json.dumps(name)}: {json.dumps(entries[name])}" for name in sorted(entries)]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def clean_commit(checkout):
    def git(*arguments):
        return subprocess.check_output(["git", *arguments], cwd=checkout, text=True).strip()

    if git("status", "--porcelain"):
        sys.exit(f"{checkout} has uncommitted changes.")
    return git("rev-parse", "--short=7", "HEAD")


if __name__ == "__main__":
    source = Path(rushdeck.__file__).parents[2]
    commit = clean_commit(source)
    checksum = freeze(commit, source)
    print(f'Add to PINNED in tests/release/test_frozen_files.py:\n    "{commit}": "{checksum}",')

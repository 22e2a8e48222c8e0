"""Reading the frozen releases in `tests/data/releases/`, and checking that they are unchanged."""

import gzip
import hashlib
import json
from pathlib import Path

ROOT = Path(__file__).parents[2]
FOLDER = Path("tests/data/releases")
CHECKSUMS = "SHA256SUMS"
RELEASES = sorted(path.name for path in (ROOT / FOLDER).glob("*/") if path.is_dir())


def frozen(release, name, root=ROOT):
    content = (root / FOLDER / release / name).read_bytes()
    return json.loads(gzip.decompress(content) if name.endswith(".gz") else content)


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def changed_files(release, root=ROOT):
    """The files in the release's list of checksums that are missing or differ."""
    lines = (root / FOLDER / release / CHECKSUMS).read_text(encoding="utf-8").splitlines()
    return [
        name
        for checksum, name in (line.split(maxsplit=1) for line in lines)
        if not (root / name).is_file() or sha256(root / name) != checksum
    ]

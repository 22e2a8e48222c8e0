"""A frozen release, its migrations and its kept databases never change."""

import shutil
import subprocess

import pytest

from tests.release.freeze import clean_commit, freeze
from tests.release.releases import CHECKSUMS, FOLDER, RELEASES, ROOT, changed_files, sha256
from tests.support.programs import find_program

# Add a line for a new release, and never edit one: if a test fails, restore the files instead.
PINNED = {
    "7ff6968": "12474a2bef142add36eb0099a48dd4134b40b89d46054b0681430e80fd83c4e1",
}


@pytest.fixture
def project(tmp_path):
    shutil.copytree(ROOT / "docs/specs", tmp_path / "docs/specs")
    for name in ("migrations/versions/0001_first.py", "tests/data/databases/0001.db.gz"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text("released")
    return tmp_path


def test_every_release_is_there_and_has_its_pinned_checksums():
    assert {name: sha256(ROOT / FOLDER / name / CHECKSUMS) for name in RELEASES} == PINNED


@pytest.mark.parametrize("release", RELEASES)
def test_no_released_file_has_changed(release):
    assert changed_files(release) == []


def test_an_edited_or_missing_file_is_reported_and_a_new_migration_is_not(project):
    freeze("abc1234", project, project)
    (project / "migrations/versions/0002_second.py").write_text("new")
    assert changed_files("abc1234", project) == []

    edited = ["migrations/versions/0001_first.py", "tests/data/databases/0001.db.gz"]
    for name in edited:
        (project / name).write_text("edited")
    (project / (missing := f"{FOLDER}/abc1234/python.json")).unlink()
    assert changed_files("abc1234", project) == [*edited, missing]


def test_a_release_is_frozen_once_and_the_next_goes_beside_it(project):
    checksum = freeze("abc1234", project, project)
    (project / "docs/specs/openapi.json").write_text("{}")
    with pytest.raises(SystemExit, match="frozen already"):
        freeze("abc1234", project, project)
    freeze("def5678", project, project)
    assert sha256(project / FOLDER / "abc1234" / CHECKSUMS) == checksum
    assert changed_files("abc1234", project) == changed_files("def5678", project) == []


def test_a_release_needs_a_kept_database_of_its_schema(project):
    (project / "migrations/versions/0002_second.py").write_text("new")
    with pytest.raises(SystemExit, match="schema 0002"):
        freeze("abc1234", project, project)
    assert not (project / FOLDER).exists()


def test_a_checkout_with_uncommitted_changes_is_refused(project):
    subprocess.run([find_program("git"), "init", "--quiet", project], check=True)
    with pytest.raises(SystemExit, match="uncommitted changes"):
        clean_commit(project)

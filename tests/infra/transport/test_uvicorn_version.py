import tomllib
from pathlib import Path

import uvicorn
from packaging.requirements import Requirement
from packaging.version import Version

PROJECT = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))


def test_no_uvicorn_is_allowed_beyond_the_minor_version_whose_internals_are_tested():
    requirements = map(Requirement, PROJECT["project"]["dependencies"])
    (allowed,) = (each.specifier for each in requirements if each.name == "uvicorn")
    tested = Version(uvicorn.__version__)
    assert tested in allowed
    assert Version(f"{tested.major}.{tested.minor + 1}") not in allowed

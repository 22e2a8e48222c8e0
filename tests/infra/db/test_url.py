import pytest

from rushdeck.infra.db.url import DatabaseError, describe, parse_url


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg", "POSTGRES"])
def test_every_common_spelling_of_postgresql_uses_asyncpg(scheme):
    url = parse_url(f" {scheme}://me:p%25w@db/game?sslmode=require\n")
    assert (url.drivername, url.password) == ("postgresql+asyncpg", "p%w")
    assert url.query == {"ssl": "require"}


@pytest.mark.parametrize(
    "text", ["postgres://me:hunter2@db/game", "postgres://me@db/game?password=hunter2"]
)
def test_a_description_has_no_password(text):
    assert "db/game" in describe(parse_url(text))
    assert "hunter2" not in describe(parse_url(text))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "rushdeck.db",
        "sqlite://",
        "sqlite://rushdeck.db",
        "sqlite:///:memory:",
        "mysql://me:hunter2@db/game",
        "postgres://me:hunter2@db:port/game",
        "postgres://me:a@hunter2@db/game",
    ],
)
def test_a_url_that_cannot_work_is_refused_without_its_password(text):
    with pytest.raises(DatabaseError) as error:
        parse_url(text)
    assert "hunter2" not in str(error.value)

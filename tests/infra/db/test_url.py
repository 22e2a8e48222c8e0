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


@pytest.mark.parametrize(
    ("text", "password", "shown"),
    [
        ("me:hunter2@a:1,b,[::1]:3/game", "hunter2", "me:***@a:1,b,[::1]:3/game"),
        ("me@/game?host=a,b&port=1,2", None, "me@a:1,b:2/game"),
        ("me@/game?host=a:1&host=b:2", None, "me@a:1,b:2/game"),
        ("me@%2Frun%2Fpostgresql:5433/game", None, "me@%2Frun%2Fpostgresql:5433/game"),
        ("me@/game?host=/cloudsql/a:b:c", None, "me@%2Fcloudsql%2Fa%3Ab%3Ac/game"),
        ("me@/game?host=::1", None, "me@[::1]/game"),
        ("me@/game?hostaddr=192.0.2.1", None, "me@192.0.2.1/game"),
        ("db:5432/game?user=me&password=p@w", "p@w", "me:***@db:5432/game"),
        ("me@tenant:p/w?#@db/game", "p/w?#", "me%40tenant:***@db/game"),
        ("me:12/w?a=b@db/game", "12/w?a=b", "me:***@db/game"),
        ("db?dbname=game", None, "db/game"),
        ("", None, ""),
    ],
)
def test_hosts_and_logins_are_read_as_libpq_reads_them(text, password, shown):
    url = parse_url(f"postgresql://{text}")
    assert (url.password, describe(url)) == (password, f"postgresql://{shown}")


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("db/game?pgbouncer=true", "option 'pgbouncer'"),
        ("db/game?require_auth=scram-sha-256", "option 'require_auth'"),
        ("db/game?gssencmode=require", "gssencmode is one of: disable, prefer"),
        ("db/game?sslmode=no-verify", "sslmode is one of: disable, allow"),
        ("db/game?connect_timeout=soon", "whole number of seconds"),
        ("db/game?sslrootcert=/no/such.pem", "sslrootcert names a file that cannot be read"),
        ("/game?host=a,b&port=1,2,3", "one port, or one for each host"),
        ("db:99999/game", "cannot be read"),
        ("hunter2?hunter2=a@db/game", "%40"),
        ("hunter2/hunter2@db/game", "%40"),
    ],
)
def test_an_option_that_cannot_work_is_named(rest, cause):
    with pytest.raises(DatabaseError, match=cause) as error:
        parse_url(f"postgresql://me:hunter2@{rest}")
    assert "hunter2" not in str(error.value)

from tests.support.forked import fork_server as fork_server

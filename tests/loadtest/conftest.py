from tests.client.conftest import frames as frames

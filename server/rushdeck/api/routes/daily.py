"""Routes."""

from rushdeck.api.operations import Routes

routes = Routes()

"""The only place that knows every feature: wiring, routes, schema, specifications and the site."""

from rushdeck.app.embedding import App, create_app

__all__ = ["App", "create_app"]

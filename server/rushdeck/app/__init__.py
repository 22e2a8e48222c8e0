"""The only place that knows every feature: wiring, routes, schema, specifications and the site."""

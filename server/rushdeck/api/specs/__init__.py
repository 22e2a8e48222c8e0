"""The API, described: OpenAPI, AsyncAPI and a page that shows both."""

"""Everything that depends on uvicorn, including on its internals."""

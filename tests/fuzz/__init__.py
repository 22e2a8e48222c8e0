"""Our own parsers, fed anything. Hypothesis drives them in the tests, atheris in `scripts/fuzz`."""

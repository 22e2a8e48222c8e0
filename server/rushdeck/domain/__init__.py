"""A race's life, ranking, replay and who may know what. No I/O: time is an argument."""

"""Tables, the log writer and queries. All SQL is here."""

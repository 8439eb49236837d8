"""Checks on drill-hole tables. Each takes rows that carry their `file` and `row`, records what it
finds, and returns the rows that can be used. None depends on the order of the rows."""

"""Drill holes: their tables, traces, intervals and composites."""

"""Jobs that make pseudo-logs."""

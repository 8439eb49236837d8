"""Well logs: their readings, curves and steps."""

"""Jobs that measure and estimate grades."""

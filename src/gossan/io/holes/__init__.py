"""Drill holes: collar, survey and interval tables in, and logs for other software out."""

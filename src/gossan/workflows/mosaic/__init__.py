"""The job that makes pseudo-logs."""

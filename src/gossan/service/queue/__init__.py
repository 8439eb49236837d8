"""The queue of jobs, and their records."""

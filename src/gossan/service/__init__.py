"""The ways in: the command line, the HTTP API with its queue of jobs, and the workbench."""

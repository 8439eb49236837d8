"""The `gossan` command."""

"""Where versions are kept: an MLflow folder or server."""

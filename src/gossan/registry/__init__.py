"""Versioned models, on MLflow. No other package imports it."""

from gossan.registry.environment import configure

configure()

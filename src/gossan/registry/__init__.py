"""Versioned models, on MLflow. No other package imports it."""

from gossan.registry.stores.environment import configure

configure()

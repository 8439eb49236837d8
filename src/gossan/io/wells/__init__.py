"""Well logs, with their labels and positions."""

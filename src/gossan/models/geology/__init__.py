"""Geological models: from logs to solids, with scores on unseen holes."""

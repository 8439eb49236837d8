"""Meshes: solids, and the ground's surface."""

"""Figures of pseudo-logs."""

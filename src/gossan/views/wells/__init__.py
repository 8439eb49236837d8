"""Figures of well logs."""

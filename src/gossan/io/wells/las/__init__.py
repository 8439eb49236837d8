"""The Log ASCII Standard, versions 1.2 to 3.0."""

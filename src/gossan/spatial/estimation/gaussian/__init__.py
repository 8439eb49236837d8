"""The parts of a Gaussian simulation: normal scores, random fields, and means over blocks."""

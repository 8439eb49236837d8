"""Scenes, blocks and map styles, as files for other software."""

"""Excel and OpenDocument workbooks, read as they are shown."""

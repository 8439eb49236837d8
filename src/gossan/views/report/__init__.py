"""report.html: sections of text, tables and figures."""

"""Any file of rows and columns, to a table with one header. A new format of table goes here."""

"""One piece as plain rows and records, for a table or a page."""

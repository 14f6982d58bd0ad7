"""Pictures, plots, tables and the live view."""

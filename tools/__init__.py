"""Scripts for those who maintain the course. They are not installed."""

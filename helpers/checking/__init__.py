"""Judges answers to the exercises."""

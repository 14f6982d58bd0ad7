"""Runs a syntax tree for all work-items at once, in masked lockstep on NumPy arrays."""

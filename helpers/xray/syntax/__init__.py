"""From source text to one syntax tree for both languages."""

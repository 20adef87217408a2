"""What is kept of a confirmed sheet, and whether next month's sheet is the same but for its prices."""

"""The tables of one worksheet, told by their shape first and their words second."""

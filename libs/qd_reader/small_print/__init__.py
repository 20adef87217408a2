"""The words outside the price cells: each clause is read whole, is plainly harmless, or is shown."""

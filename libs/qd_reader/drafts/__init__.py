"""The pieces of a draft, written from a product's parts and a person's marks."""

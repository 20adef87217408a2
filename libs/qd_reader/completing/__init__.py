"""From a draft to a full recipe: what the labels say is filled in, and what they leave open is asked.

tables, lines ──▶ entries ──▶ offers ──▶ ladders ──▶ bands ──▶ small print ──▶ full recipe
"""

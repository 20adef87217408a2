"""From a draft to a full recipe: what the labels say is filled in, and what they leave open is asked.

`completion` takes these steps in order:

    tables, headers, slots   which cells of a table are entries, and which columns make each band
    entries, offers, lines   the bands that each entry or line offers to its places, as they are written
    rungs, ladders           one place's bands in order, with edges that kiss
    formulas, weights        each band's formula, first weight and step
    margins                  what is left for the small print
"""

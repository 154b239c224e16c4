"""Read a board from a screenshot. `reader` loads it, and `finding` takes each grid in it through four stages:

lattice     where cells repeat, by the `lines` between them or the spacing of their digits
edges       where the board ends
cells       each tile's symbol, from the network in `glyphs`, the likeness of tiles, and the game's `rules`
checking    compares the result with the picture: a cell that fails is hidden and listed as unsure

`counter` then takes the total from a red display or from `characters`, if that leaves no doubt. `model` has the types
that the stages share, and `overlay` draws an answer on the picture.
"""

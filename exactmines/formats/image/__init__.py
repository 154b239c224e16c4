"""Read a board from a screenshot. `reader` loads it, and `finding` takes each grid in it through four stages:

lattice     where cells repeat, by the `lines` between them or the spacing of their digits
edges       where the board ends
cells       each tile's symbol, from `glyphs`, the tiles' `looks` and the game's `rules`
checking    the reading against the picture: what fails is hidden and listed as unsure

`counter` then takes the total from a red display or from `characters`, if that leaves no doubt.
"""

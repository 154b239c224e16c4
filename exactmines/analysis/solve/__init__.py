"""Which cells are forced, and with what probability is each of the others a mine?"""

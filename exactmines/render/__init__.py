"""Drawing a board, on a terminal and in SVG. What is said about it is left to each question's own report."""

"""From the cells of a draw.io page to the graph that a person sees in them."""

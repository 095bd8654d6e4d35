"""The Diagram graph, its file formats, layout and rendering."""

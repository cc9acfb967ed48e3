"""A reader for each format of graph files. `io.graph_files` chooses among them."""

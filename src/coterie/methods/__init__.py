"""One file per detection method; `table` lists them."""

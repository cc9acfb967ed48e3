"""Files and Python objects, in and out."""

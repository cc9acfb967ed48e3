"""The public functions. Each accepts whatever `read` accepts, then hands over to the layers below."""

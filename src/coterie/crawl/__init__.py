"""Collecting a data-set folder from Bluesky or Mastodon."""

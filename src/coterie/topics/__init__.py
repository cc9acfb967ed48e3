"""What communities are about: hashtag profiles, the theme test and labels."""

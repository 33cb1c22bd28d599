"""The words that a group uses more within a topic."""

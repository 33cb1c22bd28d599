"""The `topicgrid` command, which starts a new study."""

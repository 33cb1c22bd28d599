"""The explorer's page and the data in it. Its script's source is in `explorer/`."""

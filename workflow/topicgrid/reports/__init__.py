"""Offline HTML: the blocks that notebooks show, and the pages that hold them."""

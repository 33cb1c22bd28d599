"""Topic models: fit from a document-term matrix, infer θ, save and load."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

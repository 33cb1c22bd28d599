"""A whole study: its configuration and its result files."""

from topicgrid.lazy import lazy_exports

__getattr__ = lazy_exports(
    __name__, config="Study", loading="load_study", new_documents="apply_model"
)

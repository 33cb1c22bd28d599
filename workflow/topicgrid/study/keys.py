"""How a fit is named in paths and label files."""

# From a mapping with `vocabulary`, `model` and `k`.
model_key = "{vocabulary}/{model}/k{k}".format_map

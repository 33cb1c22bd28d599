"""Whether raters' answers are of a model as it is fitted now."""

from collections.abc import Iterable

from topicgrid.models.storage import load_fit
from topicgrid.study.keys import model_key
from topicgrid.study.model_files import ModelFiles
from topicgrid.topics.intrusion.items import are_items_of
from topicgrid.topics.intrusion.keys import key_path, read_key


def fit_states(keys: Iterable[str], folder: str, fits: Iterable[str]) -> dict[str, str]:
    """By key: `present`, `earlier` if its model has been refitted, or `absent` if that is not
    among `fits`, which are paths of `fit.json`."""
    folders = {files.key: files.folder for files in map(ModelFiles, fits)}
    states = dict.fromkeys(keys, "absent")
    for name in states:
        key = read_key(key_path(folder, name))
        if place := folders.get(model_key(key["model"])):
            fit, tokens, ids, _ = load_fit(place)
            is_same = are_items_of(key["items"], fit.beta, fit.theta, tokens, ids)
            states[name] = "present" if is_same else "earlier"
    return states

from .chance import (
    cohesion as cohesion,
    noise_baseline as noise_baseline,
    shuffle_words as shuffle_words,
)
from .documents import topic_documents as topic_documents
from .effects.from_fit import topic_effects as topic_effects
from .phrases import topic_phrases as topic_phrases
from .relations import group_terms as group_terms, topic_correlations as topic_correlations
from .robustness import (
    in_single_words as in_single_words,
    judge_topics as judge_topics,
    match_topics as match_topics,
)
from .terms import (
    top_words as top_words,
    topic_terms as topic_terms,
    topic_word_mass as topic_word_mass,
)
from .wording.from_fit import topic_wording as topic_wording

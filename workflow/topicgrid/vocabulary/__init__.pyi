from .build import BuiltVocabulary as BuiltVocabulary, build_vocabulary as build_vocabulary
from .collocations import (
    compare_collocation_rules as compare_collocation_rules,
    score_collocations as score_collocations,
    select_collocations as select_collocations,
)
from .counts import TokenCounts as TokenCounts
from .diagnostics import (
    distinctive_tokens as distinctive_tokens,
    vocabulary_diagnostics as vocabulary_diagnostics,
)
from .filters import (
    compute_tf_idf as compute_tf_idf,
    filter_group_quantile as filter_group_quantile,
    filter_vocabulary as filter_vocabulary,
)
from .learnt import Vocabulary as Vocabulary
from .ngrams import extract_ngrams as extract_ngrams
from .settings import PhraseSettings as PhraseSettings, VocabularySettings as VocabularySettings

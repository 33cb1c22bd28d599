"""The two ways of running a model: ONNX Runtime for the English default, PyTorch for any other."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from topicgrid.embeddings.settings import ENGLISH, PASSAGE_TOKENS, model_files, require_extra
from topicgrid.embeddings.sources import Source, cached_or_downloaded, digest, hub_file
from topicgrid.errors import StudyError
from topicgrid.kernels.threads import block_map


class Encoder(Protocol):
    limit: int  # the most tokens in a passage

    def count(self, texts: Sequence[str]) -> list[int]:
        """Each one's tokens, with the marks that the model puts around it."""

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """A row for each."""


def load_encoder(source: Source, threads: int = 1) -> Encoder:
    require_extra(source.name)
    if source.kind == "folder" and digest(model_files(source.name)) != source.revision:
        raise StudyError(
            f"The topics were fitted with the encoder in the folder {source.name}, which has since "
            "been moved or changed. Put it back, or fit them again."
        )
    return (_Onnx if source.name == ENGLISH else _Transformer)(source, threads)


class _Onnx:
    limit = PASSAGE_TOKENS

    def __init__(self, source: Source, threads: int) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._threads = threads
        self._tokenizer = Tokenizer.from_file(str(hub_file(*source[:2], "tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            hub_file(*source[:2], "onnx/model_quantized.onnx"), options, ["CPUExecutionProvider"]
        )

    def count(self, texts: Sequence[str]) -> list[int]:
        return [len(tokens) for tokens in self._tokenizer.encode_batch_fast(texts)]

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        ids = [tokens.ids[: self.limit] for tokens in self._tokenizer.encode_batch_fast(texts)]
        with block_map(self._threads) as each:
            return np.array(each(self._encode_one, ids))

    def _encode_one(self, ids: list[int]) -> np.ndarray:
        """The model rounds a whole batch on one scale, so a text's vector would depend on the
        texts beside it."""
        row = np.array([ids], np.int64)
        marks = {"attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        return self._session.run(None, {"input_ids": row, **marks})[0][0].mean(axis=0)


class _Transformer:
    def __init__(self, source: Source, threads: int) -> None:
        import torch
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

        def load(offline: bool) -> SentenceTransformer:
            revision = source.revision if source.kind == "hub" else None
            return SentenceTransformer(source.name, revision=revision, local_files_only=offline)

        torch.set_num_threads(threads)
        logging.disable_progress_bar()
        self._model = cached_or_downloaded(source.name, load)  # It takes a GPU if there is one.
        self.limit = int(min(self._model.max_seq_length or PASSAGE_TOKENS, PASSAGE_TOKENS))

    def count(self, texts: Sequence[str]) -> list[int]:
        if not callable(tokenizer := getattr(self._model, "tokenizer", None)):
            return [len(text.split()) + 1 for text in texts]  # Static vectors cut no text off.
        return list(map(len, tokenizer(list(texts), verbose=False)["input_ids"]))

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        return self._model.encode(list(texts), show_progress_bar=False)

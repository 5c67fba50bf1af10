"""Texts to token numbers for CLIP, through the tokenizers library, which is imported only when there is text."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from vitrail.errors import VitrailError
from vitrail.spec import CLIPSpec

TOKENIZER = "tokenizer.json"

_START, _END = "<|startoftext|>", "<|endoftext|>"
_LARGEST_VOCABULARY = 8192


class Tokenizer:
    """The tokenizer in `path`, as the text tower of `spec` needs it."""

    def __init__(self, path: Path, spec: CLIPSpec) -> None:
        import tokenizers

        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(str(path))
        except Exception as error:  # the library raises no narrower class
            raise VitrailError(f"{path} is cut off or damaged: {error}") from error
        self._tokenizer.encode_special_tokens = True  # a marker that a user types stays text
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(spec.context)
        self._end_token = spec.end_token
        ending = self._tokenizer.encode("").ids[-1:]
        if ending != [spec.end_token] or self._tokenizer.get_vocab_size() > spec.vocabulary:
            raise VitrailError(f"{path} is not this model's tokenizer: its end token or its vocabulary differs")

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """(B, N), padded to the longest text. One that is longer than the context is cut."""
        rows = [self._tokenizer.encode(_writable(text)).ids for text in texts]
        tokens = np.full((len(rows), max(map(len, rows))), self._end_token, np.int64)
        for padded, row in zip(tokens, rows, strict=True):
            padded[: len(row)] = row
        return tokens

    def count_cut(self, texts: Iterable[str]) -> int:
        return sum(bool(self._tokenizer.encode(_writable(text)).overflowing) for text in texts)


def learn_tokenizer(texts: Iterable[str]) -> tuple[str, int, int]:
    """A byte-pair encoding of lower-cased `texts` that can spell any other: its JSON, its size and its end token."""
    import tokenizers
    from tokenizers import models, normalizers, pre_tokenizers, processors, trainers

    tokenizer = tokenizers.Tokenizer(models.BPE())
    spaces = normalizers.Replace(tokenizers.Regex(r"\s+"), " ")
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.NFC(), spaces, normalizers.Strip(), normalizers.Lowercase()]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)  # a first word is like any other
    trainer = trainers.BpeTrainer(
        vocab_size=_LARGEST_VOCABULARY,
        special_tokens=[_START, _END],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(map(_writable, texts), trainer)
    markers = [(marker, tokenizer.token_to_id(marker)) for marker in (_START, _END)]
    tokenizer.post_processor = processors.TemplateProcessing(f"{_START} $A {_END}", special_tokens=markers)
    return tokenizer.to_str(), tokenizer.get_vocab_size(), tokenizer.get_vocab()[_END]


def _writable(text: str) -> str:
    """A folder's name can hold bytes that are not Unicode, which the library refuses."""
    return text.encode(errors="replace").decode()

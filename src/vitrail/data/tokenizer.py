"""Texts to token numbers through the tokenizers library, which is imported only when there is text."""

import json
import re
import string
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from vitrail.data.byte_pairs import ALPHABET, learn_merges
from vitrail.errors import VitrailError
from vitrail.spec import CLIPSpec

TOKENIZER = "tokenizer.json"

_START = "<|startoftext|>"
_END = "<|endoftext|>"
_LARGEST_VOCABULARY = 8192
_WORD = re.compile(r"'(?:s|t|re|ve|m|ll|d)| ?[^\W\d_]+| ?\d+| ?(?:[^\s\w]|_)+")  # as the ByteLevel pre-tokenizer splits


class Tokenizer:
    """The tokenizer in `path`, as the text tower of `spec` needs it. A marker that a user types stays text."""

    _encode: Callable[[str], Any]

    def __init__(self, path: Path, spec: CLIPSpec) -> None:
        import tokenizers

        try:
            tokenizer = tokenizers.Tokenizer.from_file(str(path))
            if hasattr(tokenizer, "compile"):  # tokenizers 1.0 and later
                tokenizer = tokenizer.compile()
                self._encode = partial(tokenizer.encode, encode_special_tokens=True, padding=None, truncation=None)
            else:
                tokenizer.encode_special_tokens = True
                tokenizer.no_padding()
                tokenizer.no_truncation()
                self._encode = tokenizer.encode
        except Exception as error:  # the library raises no narrower class
            raise VitrailError(f"{path} is cut off or damaged: {error}") from error
        # SigLIP 2 has Gemma's tokenizer, which alone has a token for padding and keeps punctuation.
        self._padding = tokenizer.token_to_id("<pad>") if tokenizer.token_to_id("<eos>") is not None else None
        self._spec = spec
        empty = self._tokens("")
        has_end_token = empty[-1:] == [spec.end_token] if spec.causal else bool(empty)
        if not has_end_token or tokenizer.get_vocab_size() > spec.vocabulary:
            raise VitrailError(f"{path} is not this model's tokenizer: its end token or its vocabulary differs")

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """(B, N), padded to the longest text or, if the tower is not causal, to its context. Longer texts are cut."""
        context = self._spec.context
        rows = [self._tokens(text) for text in texts]
        length = min(max(map(len, rows)), context) if self._spec.causal else context
        end_token = rows[0][-1]
        tokens = np.full((len(rows), length), end_token if self._padding is None else self._padding, np.int64)
        for padded, row in zip(tokens, rows, strict=True):
            kept = [*row[:-1][: length - 1], end_token]
            padded[: len(kept)] = kept
        return tokens

    def count_cut(self, texts: Iterable[str]) -> int:
        return sum(len(self._tokens(text)) > self._spec.context for text in texts)

    def _tokens(self, text: str) -> list[int]:
        if not self._spec.causal:  # as the texts were when SigLIP was trained
            text = text.lower()
            if self._padding is None:
                text = text.translate(str.maketrans("", "", string.punctuation))
        return self._encode(_writable(text)).ids


def learn_tokenizer(texts: Iterable[str]) -> tuple[str, int, int]:
    """A byte-pair encoding of lower-cased `texts` that can spell any other: its JSON, its size and its end token."""
    words: Counter[str] = Counter()
    for text in texts:
        normalised = " ".join(unicodedata.normalize("NFC", _writable(text)).lower().split())
        words.update(_WORD.findall(" " + normalised))
    tokens = [_START, _END, *ALPHABET]
    merges = learn_merges(words, _LARGEST_VOCABULARY - len(tokens))
    tokens += dict.fromkeys(left + right for left, right in merges)  # two merges can give the same token
    vocabulary = {token: number for number, token in enumerate(tokens)}
    return json.dumps(_description(vocabulary, merges)), len(vocabulary), vocabulary[_END]


def _description(vocabulary: dict[str, int], merges: list[tuple[str, str]]) -> dict[str, object]:
    """The contents of a tokenizer.json. The library's versions share this format, but no way to build a tokenizer."""
    flags = {"single_word": False, "lstrip": False, "rstrip": False, "normalized": False, "special": True}
    template = [
        {"SpecialToken": {"id": _START, "type_id": 0}},
        {"Sequence": {"id": "A", "type_id": 0}},
        {"SpecialToken": {"id": _END, "type_id": 0}},
    ]
    markers = {marker: {"id": marker, "ids": [vocabulary[marker]], "tokens": [marker]} for marker in (_START, _END)}
    return {
        "version": "1.0",
        "added_tokens": [{"id": vocabulary[marker], "content": marker, **flags} for marker in markers],
        "normalizer": {
            "type": "Sequence",
            "normalizers": [
                {"type": "NFC"},
                {"type": "Replace", "pattern": {"Regex": r"\s+"}, "content": " "},
                {"type": "Strip", "strip_left": True, "strip_right": True},
                {"type": "Lowercase"},
            ],
        },
        "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": True, "trim_offsets": True, "use_regex": True},
        "post_processor": {
            "type": "TemplateProcessing",
            "single": template,
            "pair": [{"Sequence": {"id": "A", "type_id": 0}}, {"Sequence": {"id": "B", "type_id": 1}}],
            "special_tokens": markers,
        },
        "model": {"type": "BPE", "vocab": vocabulary, "merges": merges},
    }


def _writable(text: str) -> str:
    """A folder's name can hold bytes that are not Unicode, which the library refuses."""
    return text.encode(errors="replace").decode()

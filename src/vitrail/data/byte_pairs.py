"""Learning a byte-pair encoding (Sennrich et al., 2016). The tokenizers library has no trainer from version 1.0 on."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import count, pairwise

Pair = tuple[str, str]

# GPT-2's character for each byte: its Latin-1 character if that is visible, or else the next free one from U+0100.
_spare = count(256)
ALPHABET = [chr(byte if chr(byte).isprintable() and byte != ord(" ") else next(_spare)) for byte in range(256)]


def learn_merges(word_counts: Mapping[str, int], limit: int) -> list[Pair]:
    """Up to `limit` merges. Each joins the pair of neighbouring tokens that is the most frequent at that point."""
    spellings = {word: [ALPHABET[byte] for byte in word.encode()] for word in word_counts}
    pair_counts: Counter[Pair] = Counter()
    words_with: defaultdict[Pair, set[str]] = defaultdict(set)
    changed: set[Pair] = set()

    def count_pairs(word: str, sign: int) -> None:
        for pair in pairwise(spellings[word]):
            pair_counts[pair] += sign * word_counts[word]
            words_with[pair].add(word)
            changed.add(pair)

    for word in spellings:
        count_pairs(word, +1)
    merges: list[Pair] = []
    heap: list[tuple[int, Pair]] = []
    while len(merges) < limit and (heap or changed):
        while changed:
            pair = changed.pop()
            heapq.heappush(heap, (-pair_counts[pair], pair))
        negated_count, best = heapq.heappop(heap)
        if negated_count == 0 or -negated_count != pair_counts[best]:  # the entry is out of date
            continue
        merges.append(best)
        for word in words_with.pop(best):
            count_pairs(word, -1)
            spellings[word] = _merged(spellings[word], best)
            count_pairs(word, +1)
    return merges


def _merged(tokens: list[str], pair: Pair) -> list[str]:
    result: list[str] = []
    for token in tokens:
        if result and (result[-1], token) == pair:
            result[-1] += token
        else:
            result.append(token)
    return result

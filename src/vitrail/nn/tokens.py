from typing import Any

from vitrail.nn.merging import Merger, TokenMerging


def merging(block: Any, x: Any, sizes: Any, prefix: int, keep: int) -> Any:
    merger = Merger(TokenMerging(prefix))
    merger.sizes, merger.keep = sizes, keep
    return block(x, merger.bias(), merger=merger), merger.sizes

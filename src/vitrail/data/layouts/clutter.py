"""Files that come with data sets and hold no labels, and files that may hold some."""

import re

from vitrail.data.layouts.tree import name_of, suffix_of

_CLUTTER_SUFFIXES = frozenset(
    {".md", ".rst", ".pdf", ".html", ".htm", ".doc", ".docx", ".rtf", ".bib", ".url", ".lnk", ".log", ".db", ".ini"}
    | {".py", ".ipynb", ".sh", ".bat", ".m", ".toml", ".cfg", ".data"}
    | {".cache", ".lock", ".bak", ".tmp", ".xmp", ".aae"}
    | {".zip", ".tar", ".gz", ".tgz", ".7z", ".rar", ".md5", ".pt", ".pth", ".onnx", ".safetensors", ".weights"}
)
_CLUTTER_NAME = re.compile(
    r"read_?me|licen[cs]e|cc-by|dataset_meta|copyright|citation|attribution|terms|changelog|requirements|notes\.(txt|json)"
    r"|~\$|.*submission",
    re.I,
)
_ANNOTATION_SUFFIXES = frozenset(
    {".csv", ".tsv", ".txt", ".json", ".jsonl", ".geojson", ".xml", ".yaml", ".yml", ".names", ".labels"}
    | {".xlsx", ".xls", ".ods", ".parquet", ".mat", ".npy", ".npz", ".pkl"}
)


def is_clutter(file: str) -> bool:
    is_scan = file.lower().endswith(".nii.gz")
    return (suffix_of(file) in _CLUTTER_SUFFIXES and not is_scan) or bool(_CLUTTER_NAME.match(name_of(file)))


def is_annotation(file: str) -> bool:
    return suffix_of(file) in _ANNOTATION_SUFFIXES and not is_clutter(file)

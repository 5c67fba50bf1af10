"""Keeping what a user wrote in a model's README.md when a new model card takes its place.

A card ends with a comment that holds a checksum of each of its lines. Any other line in the file is the user's.
"""

import re
import zlib
from difflib import SequenceMatcher

_RECORD = re.compile(r"<!-- vitrail wrote these lines, and keeps any others: ([0-9a-f ]*)-->")

# A card of format 1 has no checksums. These are its single lines, and its blocks of lines.
_FORMAT_1_LINE = re.compile(
    r"# A \w+ trained to \w+"
    r"|Trained by vitrail \S+ from .*, on [\d,]+ images for \S+ epochs with seed \d+\."
    r"|## Validation"
    r"|The weights are those that did best on these images, so expect a little less on new ones\."
    r"|!\[(curves|confusion|mistakes|examples)\]\(\1\.png\)"
)
_FORMAT_1_BLOCK = re.compile(
    r"^```\nvitrail (predict|embed --output vectors\.npz) IMAGES --model THIS_FOLDER\n```$"
    # The overall figures, and the figures by class. A row that the user has changed ends the match, and stays.
    r"|^\|( (images|captions|(text_)?top[15]|map|map50|f1|miou|pixel_accuracy|loss) \|)+\n\|( --- \|)+\n"
    r"\|( \d+ \|)*( \d+\.\d{4} \|)+$"
    r"|^\| index \| label \| (images \| (top1|ap)|pixels \| iou|boxes \| ap \| ap50) \|\n\|( --- \|)+"
    r"(\n\| \d+ \| (\\.|[^|\\\n])* \| \d+ \|( \d\.\d{4} \|)+$)+",
    re.MULTILINE,
)


def with_notes(card: str, earlier: str) -> str:
    """The text of README.md: `card`, and below it whatever the user added to the `earlier` text or changed in it."""
    card_fields, card_body = _split_front_matter(card)
    fields, body = _split_front_matter(earlier.removeprefix("\ufeff").replace("\r\n", "\n"))
    if record := _RECORD.search(body):
        body = _without_recorded(body.replace(record[0], ""), record[1].split())
    elif "Trained by vitrail" in body:
        body = _without_format_1(body)
    fields = card_fields + [field for field in fields if field not in card_fields]

    front_matter = "\n".join(["---", *fields, "---", ""]) if fields else ""
    checksums = " ".join(_checksum(line) for line in _lines(card_body) if line.strip())
    record_line = f"<!-- vitrail wrote these lines, and keeps any others: {checksums} -->"
    parts = [front_matter + card_body.rstrip("\n"), record_line, body.strip("\n")]
    return "\n\n".join(part for part in parts if part) + "\n"


def _split_front_matter(text: str) -> tuple[list[str], str]:
    """The lines of YAML at the top, and the rest."""
    match = re.match(r"---\n(.*?)\n---\n", text, re.DOTALL)
    return (match[1].split("\n"), text[match.end() :]) if match else ([], text)


def _lines(text: str) -> list[str]:
    """A block of code counts as one line, so that the fences of the user's blocks are never taken for the card's."""
    return re.findall(r"(```.*\n(?:.*\n)*?```|.*)\n", f"{text}\n")


def _without_recorded(body: str, checksums: list[str]) -> str:
    lines = _lines(body)
    numbers = [number for number, line in enumerate(lines) if line.strip()]
    matcher = SequenceMatcher(None, [_checksum(lines[number]) for number in numbers], checksums, autojunk=False)
    written: set[int] = set()
    for start, _, length in matcher.get_matching_blocks():
        written.update(numbers[start : start + length])
    return _without_lines(lines, written)


def _without_format_1(body: str) -> str:
    lines = _FORMAT_1_BLOCK.sub("", body).split("\n")
    return _without_lines(lines, {number for number, line in enumerate(lines) if _FORMAT_1_LINE.fullmatch(line)})


def _without_lines(lines: list[str], removed: set[int]) -> str:
    """Blank lines that follow a removed line go with it. One blank line is left between the parts that stay."""
    kept: list[str] = []
    is_in_gap = False
    for number, line in enumerate(lines):
        if number in removed:
            is_in_gap = True
        elif not is_in_gap or line.strip():
            if is_in_gap and kept and kept[-1]:
                kept.append("")
            kept.append(line)
            is_in_gap = False
    return "\n".join(kept)


def _checksum(line: str) -> str:
    return f"{zlib.crc32(line.rstrip().encode(errors='backslashreplace')):08x}"

from hypothesis import given
from hypothesis import strategies as st

from vitrail.training.notes import with_notes

FORMAT_1_CARD = """\
---
library_name: vitrail
---

# A ViT trained to classify

Trained by vitrail 0.1.0 from dinov2\\_small, whose licence applies, at 224x224, on 1,200 images for 2.5 epochs \
with seed 0.

```
vitrail predict IMAGES --model THIS_FOLDER
```

## Validation

The weights are those that did best on these images, so expect a little less on new ones.

| images | top1 |
| --- | --- |
| 6 | 0.5000 |

| index | label | images | top1 |
| --- | --- | --- | --- |
| 0 | cat\\|dog | 6 | 0.5000 |

![curves](curves.png)
![confusion](confusion.png)
"""
NEW_CARD = FORMAT_1_CARD.replace("0.5000", "0.9000").replace("ViT", "Swin")
NOTE = "## Notes\n\n| images | camera |\n| --- | --- |\n| 6 | left |\n\n```\nmake data\n\n\n```"


def test_a_card_without_notes_leaves_nothing_behind():
    for earlier in (FORMAT_1_CARD, with_notes(FORMAT_1_CARD, ""), FORMAT_1_CARD.replace("\n", "\r\n")):
        assert with_notes(NEW_CARD, earlier) == with_notes(NEW_CARD, "")


def test_notes_and_fields_are_kept_wherever_they_were_added():
    for card in (FORMAT_1_CARD, with_notes(FORMAT_1_CARD, "")):
        for place in ("# A ViT", "```\nvitrail", "## Validation", "| index", "![curves]"):
            earlier = card.replace(place, f"{NOTE}\n\n{place}").replace("vitrail\n---", "vitrail\nlicense: mit\n---")
            text = with_notes(NEW_CARD, earlier + "\nAsk before sharing.\n")
            assert text.startswith("---\nlibrary_name: vitrail\nlicense: mit\n---\n\n# A Swin")
            assert NOTE in text and "Ask before sharing." in text, place
            assert "0.5000" not in text, place
            assert with_notes(NEW_CARD, text) == text


def test_a_readme_that_is_all_the_users_is_kept():
    assert with_notes(NEW_CARD, f"{NOTE}\n").endswith(f"-->\n\n{NOTE}\n")


@given(st.lists(st.tuples(st.integers(4, 30), st.text("abc |#é", min_size=1)), max_size=5))
def test_no_added_line_is_lost(additions):
    lines = with_notes(FORMAT_1_CARD, "").split("\n")
    for place, text in additions:
        lines.insert(place, f"note {text}")
    kept = with_notes(NEW_CARD, "\n".join(lines)).split("-->")[1].split("\n")
    assert [line for line in kept if line.startswith("note ")] == [line for line in lines if line.startswith("note ")]

"""The names that training imports from here."""

from vitrail.inference.text import PROMPTS, caption_key, embed_text, tokenizer_file

__all__ = ["PROMPTS", "caption_key", "embed_text", "tokenizer_file"]

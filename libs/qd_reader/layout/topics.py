"""What a header or a title is about, where that is not money or weight: a destination, a transit time."""

from functools import lru_cache

from qd_text.tokens import tokens_in

_PREFIX = "about_"
_LONGEST_TEXT = 120


@lru_cache(maxsize=1 << 14)
def topics_in(text: str) -> frozenset[str]:
    """The lexicon's `about_` concepts in the text, without that prefix."""
    if len(text) > _LONGEST_TEXT:
        return frozenset()
    tokens = tokens_in(text, places=False, lines=False, topics=("columns",))
    concepts = {concept for token in tokens for concept in token.concepts if concept.startswith(_PREFIX)}
    return frozenset(concept.removeprefix(_PREFIX) for concept in concepts) - {"nothing"}

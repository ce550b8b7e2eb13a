"""Matching two speakers' file names, as people write them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

Words = tuple[str, ...]
Index = dict[Words, list[str]]

# A run of digits, or of anything else that isn't a separator.
_WORD = re.compile(r"\d+|[^\d\s_\-./()\[\]]+")


def match_names(source: Sequence[str], target: Sequence[str]) -> tuple[dict[str, str], set[str]]:
    """Each source name's partner among the target names, and the names that are ambiguous.

    Case, Unicode form, separators and leading zeros don't count. Nor does a speaker's tag: a
    beginning or an ending that most of one side's names share, as in p225_001 and p226_001.
    Of the ways to drop tags, the one that matches most wins, and then the one that drops least.
    """
    ours, theirs = max(
        product(_indexes(source), _indexes(target)),
        key=lambda indexes: len(indexes[0].keys() & indexes[1].keys()),
    )
    partners: dict[str, str] = {}
    ambiguous: set[str] = set()
    for key in ours.keys() & theirs.keys():
        equal = set(ours[key]) & set(theirs[key])
        partners.update(zip(equal, equal, strict=True))
        left, right = set(ours[key]) - equal, set(theirs[key]) - equal
        if len(left) == len(right) == 1:
            partners[left.pop()] = right.pop()
        elif left and right:
            ambiguous |= left | right
    return partners, ambiguous


def _words(name: str) -> Words:
    folded = unicodedata.normalize("NFKC", name).casefold()
    return tuple(str(int(word)) if word.isdecimal() else word for word in _WORD.findall(folded))


def _indexes(names: Sequence[str]) -> list[Index]:
    """`names` by their words, once for each way to drop a tag, starting with none."""
    words = {name: _words(name) for name in names}
    # A lone name's ending is more likely the sentence's number than a tag.
    endings = _shared_beginnings(w[::-1] for w in words.values()) if len(names) > 1 else [()]
    indexes = []
    for ending, beginning in product(endings, _shared_beginnings(words.values())):
        index = defaultdict(list)
        for name, key in words.items():
            index[_without(_without(key, beginning)[::-1], ending)[::-1]].append(name)
        indexes.append(dict(index))
    return indexes


def _shared_beginnings(names: Iterable[Words]) -> list[Words]:
    """The beginnings of over half of `names`, shortest first."""
    counts = Counter(words[:length] for words in names for length in range(len(words)))
    return [(), *sorted((b for b, n in counts.items() if b and 2 * n > counts[()]), key=len)]


def _without(words: Words, beginning: Words) -> Words:
    """`words` after `beginning`, if they start with it and go on."""
    rest = words[len(beginning) :]
    return rest if rest and beginning + rest == words else words

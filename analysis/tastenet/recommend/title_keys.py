"""Keys under which different spellings of one title meet."""

import re
import string
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher

from tastenet.data.titles import ARTICLES

_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii".split()  # noqa: SIM905
_COUNTS = "one two three four five six seven eight nine ten eleven twelve thirteen".split()  # noqa: SIM905
_ORDINALS = {"first": "1st", "second": "2nd", "third": "3rd", "fifth": "5th", "thirteenth": "13th"}
SAME_WORDS = {
    **{word: str(value) for words in (_ROMAN, _COUNTS) for value, word in enumerate(words, 1)},
    **_ORDINALS,
    **{"twenty": "20", "thirty": "30", "forty": "40", "fifty": "50", "n": "and", "versus": "vs"},
    **{
        "doctor": "dr",
        "mister": "mr",
        "saint": "st",
        "brothers": "bros",
        "boulevard": "blvd",
        "grey": "gray",
    },
    **{f"{stem}our{end}": f"{stem}or{end}" for stem in ("col", "hon", "harb", "neighb") for end in ("", "s")},
}
PART_WORDS = frozenset(["part", "pt", "vol", "volume", "chapter", "episode", "no", "number"])
# "I" and the like are words in English far more often than they are articles.
_DROPPED_ARTICLES = {article.rstrip("'") for article in ARTICLES} - {"i", "as", "o", "de", "den", "en"}
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_PUNCTUATION = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_SUBTITLE = re.compile(r"(?:,? or)?(?:: | [-–—*] )|,? or \(|, or ")
_EPISODE = re.compile(r"\bEpisode [IVX\d]+\b", re.IGNORECASE)
_AUTHORS = re.compile(r"^[A-Z][\w.]* (?:[A-Z][\w.]* )?[A-Z]\w+(?:['’]s|s['’]) (?=.)")
_EXTRAS = re.compile(
    r"\b(making|behind|scenes|special|short|prologue|featurette|revisited|inside|tour"
    r"|live(?=$| at| in| from))\b"
)
_SMALL_WORDS = _DROPPED_ARTICLES | {"and", "of", "in", "on", "to", "for", "at", "with", "s"}
STEM_LETTERS = 4
ALIKE = 0.85  # the share of letters that a misspelt title keeps


def words(title: str) -> list[str]:
    """Without case, accents or punctuation, with numerals as digits, and "Part 2" as "2"."""
    text = title.casefold().replace("&", " and ").replace(" + ", " and ")
    if text.isascii():
        plain = text.encode().translate(_PUNCTUATION).decode()
    else:
        text = unicodedata.normalize("NFKD", text).translate(_LETTERS)
        plain = re.sub(r"[\W_]", " ", re.sub("[\u0300-\u036f]", "", text))
    # A letter after an apostrophe or in an abbreviation (M.I.B.) is no numeral.
    found = [
        word if len(word) == 1 and f"{word}." in text else SAME_WORDS.get(word, word)
        for word in plain.split()
    ]
    if not PART_WORDS.isdisjoint(found):
        following = [*found[1:], ""]
        found = [
            word
            for word, after in zip(found, following, strict=True)
            if not (word in PART_WORDS and after.isdigit())
        ]
    return found


def keys(title: str) -> tuple[str, str]:
    """The title's key with and without a leading article. Spaces do not count: Spider-Man is Spiderman."""
    found = words(title)
    whole = "".join(found) or title.strip()
    return whole, whole[len(found[0]) :] if len(found) > 1 and found[0] in _DROPPED_ARTICLES else whole


def short_forms(title: str) -> Iterator[tuple[str, bool]]:
    """Keys of the title without its subtitle, series or author, each with whether it may stand for the film.

    One that may not, such as "Kill Bill" for "Kill Bill: Vol. 2", still shows that there is a choice.
    """
    if "'" in title or "’" in title:
        unsigned = _AUTHORS.sub("", title)
        if unsigned != title:
            yield keys(unsigned)[1], True
    for cut in _SUBTITLE.finditer(title):
        head, tail = title[: cut.start()], title[cut.end() :]
        rest = words(tail)
        if not rest:
            continue
        numbered = _EPISODE.match(tail)
        sequel = not numbered and ((rest[0].isdigit() and rest[0] != "1") or rest[-1] in ("2", "3", "4"))
        extra = _EXTRAS.search(" ".join(rest))
        yield keys(head)[1], not sequel and not extra
        if numbered:
            yield keys(_EPISODE.sub("", title))[1], True
        elif len(rest) - (rest[0] in _DROPPED_ARTICLES) > 1 and not _EXTRAS.search(head.lower()):
            yield keys(tail)[1], not extra


def stems(title: str) -> set[str]:
    """The first letters of each word that says something. Titles that resemble each other share one."""
    return {word[:STEM_LETTERS] for word in _telling_words(title)}


def resemble(one: str, other: str) -> bool:
    """Whether one title may be the other: misspelt, cut short, or with other words around the same ones."""
    ours, theirs = _telling_words(one), _telling_words(other)
    shared, fewest = len({*ours} & {*theirs}), min(len({*ours}), len({*theirs}))
    if shared == fewest > 1 or 2 * shared > len({*ours, *theirs}):
        return True
    if shared == fewest and not _openings(one).isdisjoint(_openings(other)):
        return True
    letters = SequenceMatcher(None, "".join(ours), "".join(theirs))
    return letters.real_quick_ratio() >= ALIKE and letters.quick_ratio() >= ALIKE and letters.ratio() >= ALIKE


def abridges(one: str, other: str) -> bool:
    """Whether the titles differ only in a longer name for their series: "X: First Class" and "X-Men: ..."."""
    cuts = [_SUBTITLE.split(title, maxsplit=1) for title in (one, other)]
    if min(map(len, cuts)) < 2 or len(words(cuts[0][1])) < 2 or words(cuts[0][1]) != words(cuts[1][1]):
        return False
    short, long = sorted((words(head) for head, _ in cuts), key=len)
    return bool(short) and short == long[: len(short)] and not any(map(str.isdigit, long[len(short) :]))


def _openings(title: str) -> set[str]:
    """The first telling word of the title and of each subtitle."""
    return {word for part in _SUBTITLE.split(title) for word in _telling_words(part)[:1]}


def _telling_words(title: str) -> list[str]:
    found = words(title)
    return [word for word in found if word not in _SMALL_WORDS] or found

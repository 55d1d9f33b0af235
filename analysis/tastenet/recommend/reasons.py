"""A prediction's reasons in plain words, and in whole points that add up."""

from dataclasses import dataclass
from math import floor

from tastenet.models.traits.model import QUALITY
from tastenet.models.traits.person import FILM_QUALITY
from tastenet.recommend.fan import INTERVAL, Fan, Taste

# By the least quality, in stars above the average, that earns the words.
REPUTATIONS = ((0.4, "Very well liked"), (0.1, "Well liked"), (-0.1, "Rated about average"))
POOR_REPUTATION = "Rated below average"


@dataclass(frozen=True)
class Reason:
    """`node` is a trait or "film_quality". `move` is the change in chance, and `points` its rounded form."""

    node: str
    words: str
    evidence: str
    move: float
    points: int

    def __str__(self) -> str:
        return f"{self.words}{self.evidence} ({self.points:+d} point{'s' * (abs(self.points) != 1)})"


@dataclass(frozen=True)
class Verdict:
    """`base` and the reasons' moves add up to `chance`. The largest reason is first."""

    chance: float
    base: float
    reasons: list[Reason]

    @property
    def worth_saying(self) -> list[Reason]:
        return [reason for reason in self.reasons if reason.points] or self.reasons[:1]


def judge(fan: Fan, film: int) -> Verdict:
    found = fan.person.explain(film)
    moves = found.effects.tolist()
    points = whole_points(moves, percent(found.chance) - percent(found.base))
    reasons = []
    for trait, move, whole in zip(found.traits, moves, points, strict=True):
        if trait == FILM_QUALITY:
            reasons.append(Reason("film_quality", _reputation(fan, film), "", move, whole))
        else:
            taste = fan.tastes[trait]
            reasons.append(Reason(taste.trait, _trait_words(taste), cited(taste), move, whole))
    return Verdict(found.chance, found.base, reasons)


def percent(chance: float) -> int:
    """Never a certainty."""
    return min(max(floor(100 * chance + 0.5), 1), 99)


def whole_points(moves: list[float], total: int) -> list[int]:
    """Rounds each move to points, and then bends those nearest to the next point until they make `total`."""
    points = [floor(100 * move + 0.5) for move in moves]
    while gap := total - sum(points):
        step = 1 if gap > 0 else -1
        free = [k for k, move in enumerate(moves) if move * step > 0 or points[k] * step < 0]
        points[max(free, key=lambda k: step * (100 * moves[k] - points[k]))] += step
    return points


def cited(taste: Taste) -> str:
    """A mark stands before its title, which may end in a number, and is not said twice."""
    marks = [f"{floor(10 * stars + 0.5) / 10:g}/5 to " for _, stars in taste.evidence]
    films = " and ".join(
        marks[k] * (marks[k] not in marks[:k]) + title for k, (title, _) in enumerate(taste.evidence)
    )
    return f": you gave {films}" if films else ""


def _trait_words(taste: Taste) -> str:
    name, liking = taste.trait[:1].upper() + taste.trait[1:], "like" if taste.stars > 0 else "like less"
    asked = "more" if taste.stated > 0 else "less"
    if taste.basis == "stated":
        return f"{name}, which you asked for {asked} of"
    despite = f", though you asked for {asked}" if taste.stated else ""
    if taste.basis == "inferred":
        return f"{name}, which you may {liking}, going by your other tastes{despite}"
    hedge = "" if abs(taste.stars) > INTERVAL * taste.spread else "seem to "
    return f"{name}, which you {hedge}{liking}{despite}"


def _reputation(fan: Fan, film: int) -> str:
    quality = fan.catalogue.network.films.quality[film]
    words = next((words for least, words in REPUTATIONS if quality >= least), POOR_REPUTATION)
    contrary = fan.person.people.weights[0, QUALITY] < 0
    return f"{words} by others{', with whom you tend to disagree' * bool(contrary)}"

"""What can be chosen of the taste network. The defaults were chosen on validation rows."""

from pydantic import Field

from tastenet.settings import StrictSettings

MAX_TRAITS, MAX_TRAITS_A_FILM = 100, 5


class TraitSettings(StrictSettings):
    """
    traits           how many traits the catalogue may have
    per_film         how many of them a film may have
    candidates       how many of a film's most relevant labels those are chosen from
    infer            whether a film may get a mood that nobody tagged it with, or a trait named by examples
    least_rate       how likely a film must be to be tagged with a mood before that is inferred
    least_lift       and how many times likelier than films at large
    strength_spread  how far a film's ratings may move a strength from what its relevance suggests
    links            how many other tastes each taste may depend on in the map
    rounds           rounds of expectation-maximisation
    """

    traits: int = Field(MAX_TRAITS, ge=1, le=MAX_TRAITS)
    per_film: int = Field(MAX_TRAITS_A_FILM, ge=1, le=MAX_TRAITS_A_FILM)
    candidates: int = Field(12, ge=MAX_TRAITS_A_FILM, le=40)
    infer: bool = True
    least_rate: float = Field(0.08, gt=0, lt=1)
    least_lift: float = Field(2.0, ge=0)
    strength_spread: float = Field(0.5, gt=0)
    links: int = Field(8, ge=0, le=MAX_TRAITS + 1)
    rounds: int = Field(4, ge=1)

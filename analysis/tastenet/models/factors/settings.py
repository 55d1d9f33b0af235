"""What can be chosen of the factor model. Every prior is learned."""

from typing import Literal, Self

from pydantic import Field, model_validator

from tastenet.settings import StrictSettings


class FactorSettings(StrictSettings):
    """`sweeps` includes `burn_in`. The bias and the factors are drawn in blocks of 16, so a `rank`
    of 15, 31, 47, ... wastes nothing.

    `components` is how many directions of who-rated-what, and of the characteristics, inform the
    priors. A scale with very many distinct values gets the Gaussian likelihood in any case.

    `time` adds effects of the period in which a rating was given, and `sittings` allows periods shorter
    than a day. With `own_noise`, each user and film has a noise variance of its own.

    The fitted model keeps one set of vectors, their mean, for every `thinning` sweeps.
    """

    rank: int = Field(31, ge=1, le=1023)
    sweeps: int = Field(120, ge=1)
    burn_in: int = Field(20, ge=0)
    thinning: int = Field(5, ge=1)
    likelihood: Literal["ordinal", "gaussian"] = "ordinal"
    implicit: bool = True
    characteristics: bool = True
    demographics: bool = True
    time: bool = True
    sittings: bool = True
    own_noise: bool = True
    components: int = Field(64, ge=1)

    @model_validator(mode="after")
    def _keeps_a_sweep(self) -> Self:
        if self.burn_in >= self.sweeps:
            raise ValueError(f"burn_in ({self.burn_in}) must be less than sweeps ({self.sweeps})")
        return self

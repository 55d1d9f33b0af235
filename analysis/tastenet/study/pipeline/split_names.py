"""The `split` column of metrics.csv. Scores share a name only if they are repeats of one measurement."""

from collections.abc import Collection
from dataclasses import dataclass

from tastenet.data.splits import Protocol
from tastenet.errors import InputError
from tastenet.features.labels import Task
from tastenet.study.pipeline.config import TrialConfig
from tastenet.study.pipeline.specs import Step


@dataclass(frozen=True)
class Entry:
    """One task of one trial."""

    trial: str
    task: Task
    dataset: str
    config: TrialConfig
    protocol: Protocol
    models: list[Step]

    def same_protocol(self, other: "Entry") -> bool:
        return self.protocol.model_dump(exclude={"repeat"}) == other.protocol.model_dump(exclude={"repeat"})

    def pools_with(self, other: "Entry") -> bool:
        """Whether a model that both have is the same model, on the same terms."""
        shared = {step.path for step in self.models} & {step.path for step in other.models}
        return self.same_protocol(other) and (not shared or self.config.settings == other.config.settings)


def split_names(entries: list[Entry], built_in: Collection[str]) -> dict[tuple[str, Task], str]:
    """By trial and task: the kind of split, such as "random", or where that would not tell two
    trials apart, "random:<protocol>" or "random:<trial>". A built-in protocol keeps the plain name.
    """
    names: dict[tuple[str, Task], str] = {}
    for entry in entries:
        kind = entry.protocol.split
        peers = [other for other in entries if (other.task, other.dataset) == (entry.task, entry.dataset)]
        rivals = [other for other in peers if other.protocol.split == kind and not other.config.split_name]
        twin = next(other for other in peers if entry.same_protocol(other))
        candidates = [
            f"{kind}:{twin.config.protocol}",
            f"{kind}:{entry.trial}",
            f"{kind}:trial:{entry.trial}",
        ]
        if entry.config.split_name:
            candidates = [entry.config.split_name]
        elif twin.config.protocol in built_in or all(map(entry.same_protocol, rivals)):
            candidates.insert(0, kind)
        taken = {names.get((other.trial, other.task)) for other in peers if not entry.pools_with(other)}
        if not (free := [name for name in candidates if name not in taken]):
            raise InputError(f"The trial {entry.trial} has the split_name of a trial with other settings.")
        names[entry.trial, entry.task] = free[0]
    return names

"""Voice processors, and the one pass of the engine that neighbours share."""

from collections.abc import Iterable

from pyvt._native.node import Node, Parameters
from pyvt._native.transform import Transform
from pyvt.engine import Plan, best_latency, least_latency
from pyvt.processors.base import Processor


class VoiceProcessor(Processor):
    """A processor that is a transform of the engine's frames."""

    def _transform(self, plan: Plan, parameters: Parameters) -> Transform:
        """A fresh transform that follows `parameters`: this class's, in the order declared."""
        raise NotImplementedError

    def _node(self, sample_rate: int, channels: int, share: int) -> Node:
        return VoicePass([self])._node(sample_rate, channels, share)

    def _latency(self, sample_rate: int, share: int) -> int:
        return VoicePass([self])._latency(sample_rate, share)


class VoicePass(Processor):
    """Voice processors in series, on one analysis and one synthesis."""

    def __init__(self, members: Iterable[VoiceProcessor]) -> None:
        self.members = list(members)

    def _node(self, sample_rate: int, channels: int, share: int) -> Node:
        plan = Plan(sample_rate, self._latency(sample_rate, share))
        return plan.open([m._transform(plan, m._parameters) for m in self.members], channels)

    def _latency(self, sample_rate: int, share: int) -> int:
        return min(max(share, least_latency(sample_rate)), best_latency(sample_rate))

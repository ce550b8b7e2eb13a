# Memory, time, reading and arithmetic: what everything else stands on.

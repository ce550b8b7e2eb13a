from typing_extensions import disjoint_base

from pyvt._native.transform import Transform

@disjoint_base
class Conversion(Transform): ...

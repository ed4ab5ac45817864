"""What a process of this program's own can spare itself at the start. A script that imports it is left alone."""

import sys


class _NoPandas:
    @staticmethod
    def find_spec(name: str, *rest: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def spare_pandas() -> None:
    """Arrow imports pandas, if that is installed, to look at its first array. It tries only once."""
    import pyarrow as pa

    sys.meta_path.insert(0, _NoPandas)
    try:
        pa.array([0])
    finally:
        sys.meta_path.remove(_NoPandas)

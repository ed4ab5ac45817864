"""Installs gensim, the tests' reference, from its source release: python packaging/build_gensim.py

It has no wheel for this Python, and the C files in that release are too old to compile, so Cython makes them again.
"""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

PINNED = Path(__file__).parent / "pinned.txt"


def pip(command, *arguments):
    subprocess.run([sys.executable, "-m", "pip", command, "--quiet", "--constraint", PINNED, *arguments], check=True)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pip("download", "--no-deps", "--no-binary", "gensim", "--dest", folder, "gensim")
        with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
            archive.extractall(folder)
        (source,) = folder.glob("gensim-*/")
        for generated in [*source.rglob("*.c"), *source.rglob("*.cpp")]:
            generated.unlink()
        # The release lacks this module's source. It does fuzzy spelling, which no test uses.
        (source / "gensim" / "similarities" / "fastss.pyx").write_text("FastSS = editdist = None\n")
        pip("install", source)


if __name__ == "__main__":
    main()

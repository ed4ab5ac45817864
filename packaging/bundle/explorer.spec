# One folder that needs no Python. In an environment where the project is installed, and not as editable:
#     pyinstaller packaging/bundle/explorer.spec [-- --without-models]
import sys

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

# Pretrained models and the full softmax need these, which are most of the size.
MODELS = ["torch", "transformers", "sentence_transformers", "kernels", "triton"]
# numba keys its cache by a function's source file, so these stay as files.
COMPILED = ["explorer", "umap", "pynndescent"]
has_models = "--without-models" not in sys.argv
# These import their own modules by name.
whole = [*COMPILED, *["sentence_transformers"] * has_models]

analysis = Analysis(
    ["start.py"],
    hiddenimports=[name for package in whole for name in collect_submodules(package) if ".tests" not in name],
    datas=[
        *(each for name in ["explorer", "chardet", *["kernels"] * has_models] for each in collect_data_files(name)),
        *(each for name in ("embedding-explorer-desktop", "umap-learn", "pynndescent") for each in copy_metadata(name)),
    ],
    excludes=["tkinter", "pandas", "gensim", *([] if has_models else MODELS)],
    module_collection_mode=dict.fromkeys(COMPILED, "py"),
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="embedding-explorer")
COLLECT(program, analysis.binaries, analysis.datas, name="embedding-explorer")

"""Files that people drop by mistake, or that hold vectors in a form that is not read, told by their first bytes."""

import re

from explorer.errors import InputError

SAVE_AS_NPY = "Save the vectors with numpy.save, with one label a line in NAME.vocab.txt."
IMPOSTORS = {
    rb"version https://git-lfs": "a Git LFS pointer, not the data. Fetch the data with `git lfs pull`.",
    rb"(?i)\s*<(!doctype html|html)": "a web page, not the data. Download it again.",
    rb"%PDF-": "a PDF document. Save its text as a .txt file.",
    rb"\xd0\xcf\x11\xe0": "an old Office file, such as .xls. Save it as CSV or as text.",
    rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": "packed with zstd, 7-Zip or RAR. Unpack it first.",
    rb"(?s).{257}ustar[\0 ]": "a tar archive. Unpack it, and open the file or the folder inside.",
    rb"\x89HDF": f"an HDF5 file. Load it with h5py or Keras. {SAVE_AS_NPY}",
    rb"GGUF": "a quantised GGUF model. Open the model's original safetensors file.",
    rb"I[xw][A-Z][A-Za-z2](?s:.){2}\0\0": f"a FAISS index. Call its reconstruct_n. {SAVE_AS_NPY}",
    rb"FiFu": "a finalfusion file. Convert it to word2vec with `finalfusion convert`.",
    rb"SQLite format 3": "an SQLite database. Export the table as CSV or Parquet.",
    rb"FEA1": "a version 1 Feather file. Read it with pyarrow.feather and save it as Parquet.",
    # The first fastText models had no signature, and start with twelve small settings.
    rb"(?s)(?:.[\0-\3]\0\0)(?:[^\0].\0\0){2}(?:..\0\0){3}[\1-\3]\0\0\0[\1-\3]\0\0\0": (
        "a fastText model from before 2017. Open its .vec file, or load it with gensim and save it again."
    ),
}


def refuse_impostor(head: bytes) -> None:
    for start, verdict in IMPOSTORS.items():
        if re.match(start, head):
            raise InputError(f"it is {verdict}")

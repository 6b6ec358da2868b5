"""Writes the samples in this folder, for the formats that Go's own library cannot write."""

import bz2
import lzma
from pathlib import Path

text = b"x,y\n1,2\n3,4\n"
Path("rows.bz2").write_bytes(bz2.compress(text[:8]) + bz2.compress(text[8:]))
Path("rows.xz").write_bytes(lzma.compress(text))
Path("window.xz").write_bytes(lzma.compress(text, filters=[{"id": lzma.FILTER_LZMA2, "dict_size": 192 << 20, "mf": lzma.MF_HC3}]))

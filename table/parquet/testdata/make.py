"""Writes the samples in this folder. It needs pyarrow and polars."""

import datetime as dt
import uuid
from decimal import Decimal

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

when = [dt.datetime(2024, 2, 29, 6), None, dt.datetime(1969, 12, 31, 23, 59, 59, 500000)]
prices = [Decimal("12.34"), None, Decimal("-0.07")]
types = pa.table({
    "i8": pa.array([-3, None, 100], pa.int8()),
    "u32": pa.array([4_000_000_000, None, 1], pa.uint32()),
    "id": [2**53 + 1, None, -1],
    "f16": pa.array(np.array([0.5, np.nan, -2], "f2")),
    "f32": pa.array([0.25, None, -2], pa.float32()),
    "on": [True, None, False],
    "d9": pa.array(prices, pa.decimal128(9, 2)),
    "d38": pa.array(prices, pa.decimal128(38, 30)),
    "day": [dt.date(2024, 2, 29), None, dt.date(1969, 12, 31)],
    "ms": pa.array(when, pa.timestamp("ms")),
    "ns": pa.array(when, pa.timestamp("ns", "UTC")),
    "clock": [dt.time(6), None, dt.time(18)],
    "city": pa.array(["서울", None, "NA"]).dictionary_encode(),
    "zip": ["007", "", "12"],
    "iso": ["2024-02-29", None, "1969-12-31"],
    "uuid": pa.array([uuid.UUID(int=1).bytes, None, None], pa.uuid()),
    "list": [[1], [], [2, 3]],
    "at": [{"x": 1.5}, None, {"x": None}],
    "nothing": pa.nulls(3),
    "__index_level_0__": [5, 6, 7],
})
options = dict(store_schema=False, write_statistics=False)
pq.write_table(types, "types.parquet", **options)
pq.write_table(types, "spark.parquet", use_deprecated_int96_timestamps=True, store_decimal_as_integer=True, **options)
pq.write_table(types.slice(0, 0).select(["i8", "city"]), "empty.parquet", **options)

# The test works these rows out for itself.
n = 1500
rows = pa.table(
    {
        "k": range(n),
        "x": [None if i % 7 == 0 or 600 <= i < 900 else i % 40 / 4 for i in range(n)],
        "g": [None if i % 11 == 0 else f"g{i % 13}" for i in range(n)],
        "on": [i % 3 == 0 for i in range(n)],
    },
    pa.schema([pa.field("k", pa.int32(), nullable=False), ("x", pa.float64()), ("g", pa.string()), ("on", pa.bool_())]),
)
options |= dict(row_group_size=1100, data_page_size=1, write_batch_size=300)
plain = dict(use_dictionary=False)
for name, own in {
    "snappy": dict(dictionary_pagesize_limit=1000, write_page_checksum=True),
    "none": dict(compression="none"),
    "gzip": dict(compression="gzip", **plain),
    "lz4": dict(compression="lz4", data_page_version="2.0"),
    "delta": dict(column_encoding={"k": "DELTA_BINARY_PACKED", "x": "BYTE_STREAM_SPLIT", "g": "DELTA_BYTE_ARRAY"}, data_page_version="2.0", **plain),
    "zstd": dict(column_encoding={"k": "BYTE_STREAM_SPLIT", "g": "DELTA_LENGTH_BYTE_ARRAY"}, compression="zstd", **plain),
}.items():
    pq.write_table(rows, f"rows-{name}.parquet", **options, **own)
pl.from_arrow(rows).write_parquet("rows-polars.parquet")

# Snappy cannot shorten these, so it leaves them as literals: two in a page of version 1.
noise = pa.table({"x": [None if i == 999 else pow(3, i + 99, 2**61 - 1) * 8 - 2**63 for i in range(8300)]})
pq.write_table(noise.cast(pa.schema([("x", pa.int64())])), "noise.parquet", store_schema=False, use_dictionary=False)

pq.write_table(rows, "rows-brotli.parquet", compression="brotli", **options)

waits = [dt.timedelta(hours=36), None, dt.timedelta(hours=-6)]
durations = pa.table({unit: pa.array(waits, pa.duration(unit)) for unit in ("s", "ms", "us", "ns")} | {
    "trip": [{"wait": wait} for wait in waits],
    "day": [20240229, None, 19691231],
    "id": [20240229, None, 20240299],
})
pq.write_table(durations, "durations.parquet", write_statistics=False)
pl.from_arrow(durations).write_parquet("durations-polars.parquet")

"""Fits linear and generalised linear models, and predicts with any model, on an Apache Spark cluster.

  spark-submit regress_spark.py fit [FORMULA] FILE... -o model.json [FLAG...]
  spark-submit regress_spark.py predict MODEL FILE... -o FOLDER [FLAG...]

The regress binary does all the arithmetic, and takes any flag not listed here.
Spark schedules it, and retries it.
"""

import argparse
import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain
from pathlib import Path
from urllib.parse import unquote, urlparse
from urllib.request import url2pathname

from py4j.protocol import Py4JJavaError
from pyspark import SparkFiles, TaskContext, cloudpickle
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import AtomicType, DoubleType, StringType, StructField, StructType

cloudpickle.register_pickle_by_value(sys.modules[__name__])  # so that executors need no copy of this file

# The flags that say how to read a file, with the number of values that each takes.
READING = dict.fromkeys("--na --sep --decimal --thousands --date-format --first-year --encoding --skip --header-line --last-line --table --sheet --totals".split(), 1)
READING |= {"--header": 0, "--no-header": 0}
HEAD_ROWS, SAMPLE_ROWS = 10_000, 100_000  # of a DataFrame, for its plan
MIB = 1 << 20
ANOTHER_ROUND = 3  # an exit status
SEPARATORS = ",\t;|"
BY_LINE = ("--skip", "--header-line", "--last-line", "--table", "--no-header")  # of those, the ones under which a file cannot be sliced
FILE_ONLY = ["--sep", "--encoding", "--sheet", "--totals", "--header", *BY_LINE]  # and the ones that no cell depends on
ONLY_ROWS = ["--totals=keep", f"--last-line={2**31 - 1}"]  # no line is taken for totals, a note or another table
CUT_CELL = "a cell with a line break spans two slices; give --slice-mib 0"


class RegressError(Exception):
    """A fault that regress reported, with its exit status: 1 for the data, 2 for the call."""

    def __init__(self, message, status=1):
        super().__init__(message, status)
        self.message, self.status = message, status

    def __str__(self):
        return self.message


class AnotherRound(Exception):
    """The answer of merge when a family has not converged yet."""

    def __init__(self, plan):
        super().__init__(plan)
        self.plan = plan


@contextmanager
def one_line_errors():
    """Picks the message of regress out of the stack traces of a failed job."""
    try:
        yield
    except Exception as error:
        if found := re.search(r"RegressError: (regress: .*)", str(error)):
            raise RegressError(found[1]) from error
        raise


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory(prefix="regress-") as folder:
        yield Path(folder)


def written(path, contents):
    path.write_bytes(contents)
    return path


@dataclass(frozen=True)
class Binary:
    """The regress binary: at its path on the driver, and as Spark shipped it on an executor."""

    path: str

    def run(self, command, *args, chunks=(), warn=False):
        """Returns the output of a command, whose input is the chunks."""
        program = [self.path, command]
        if task := TaskContext.get():
            program = [SparkFiles.get(Path(self.path).name), command, f"--threads={task.cpus()}"]
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as complaints:
            # A broken pipe means that regress has stopped, and will say why.
            with suppress(BrokenPipeError), subprocess.Popen([*program, *args], stdin=subprocess.PIPE, stdout=output, stderr=complaints) as process:
                process.stdin.writelines(chunks)
            output.seek(0)
            complaints.seek(0)
            message = complaints.read().decode(errors="replace")
            if process.wait() == ANOTHER_ROUND:
                raise AnotherRound(output.read())
            if status := process.returncode:
                raise RegressError(message.strip() or f"regress: {command} ended with status {status}", 2 if status == 2 else 1)
            if warn or task:  # a task's go to its executor's log
                sys.stderr.write(message)
            return output.read()

    def merge(self, left, right):
        """Returns one summary of two, either of which may be None."""
        if not (left and right):
            return left or right
        with scratch() as folder, calling(folder / "right", "in merging"):
            return self.run("merge", "--partial", written(folder / "left", left), written(folder / "right", right))


@dataclass(frozen=True)
class Slice:
    """A file that every executor can see: the whole, or the lines from one byte up to another."""

    path: str
    start: int = 0
    end: int | None = None

    def chunks(self, start, end):
        with open(self.path, "rb") as file:
            file.seek(start)
            while chunk := file.read(min(end - file.tell(), MIB)):
                yield chunk

    def count(self, byte, end):
        return sum(chunk.count(byte) for chunk in self.chunks(0, end))

    def lines(self):
        if self.start:
            with open(self.path, "rb") as file:
                yield file.readline()
        yield from self.chunks(self.start, self.end)

    def run(self, binary, *args):
        """Runs a command on the rows. An error names the place in the whole file."""
        if self.end is None:
            return binary.run(*args, self.path)
        if self.end < Path(self.path).stat().st_size:  # only the file's last rows can be its totals or notes
            args = (*args, *ONLY_ROWS)
        try:
            return binary.run(*args, chunks=self.lines())
        except RegressError as error:
            if self.count(b'"', self.start) % 2 or self.count(b'"', self.end) % 2:
                raise RegressError(f"regress: {self.path}: {CUT_CELL}") from None
            above = self.count(b"\n", self.start) - bool(self.start)
            message = re.sub(r"standard input: line (\d+)", lambda m: f"standard input: line {int(m[1]) + above}", error.message, count=1)
            raise RegressError(message.replace("standard input", self.path, 1)) from None


def is_plain(file):
    """Reports whether a file starts with a line of names, and then has one full row a line."""
    head = file.read(MIB)
    lines = head.decode(errors="replace").split("\n")[:-1]
    if b"\0" in head or not lines:
        return False
    try:
        rows = list(csv.reader(lines, delimiter=max(SEPARATORS, key=lines[0].count), strict=True))
    except csv.Error:
        return False
    named = all(re.search(r"[^\W\d]", name) and not re.fullmatch(r"[-+.\d]+[eE][-+]?\d+", name) for name in rows[0][1:])
    return named and len(rows) == len(lines) and len(rows[0]) > 1 and len({len(row) for row in rows}) == 1


def slices(path, size):
    """Cuts plain delimited text at line ends, into slices of about a size. Any other file stays whole."""
    whole = Slice(os.path.realpath(path))
    total = os.path.getsize(path)
    with open(path, "rb") as file:
        if not 0 < size < total or not is_plain(file):
            return [whole]
        count, cuts = -(-total // size), {0, total}
        for k in range(1, count):
            file.seek(total * k // count)
            cuts.add(file.tell() + len(file.readline()))
    cuts = sorted(cuts)
    return [replace(whole, start=start, end=end) for start, end in zip(cuts, cuts[1:])]


@dataclass(frozen=True)
class Spool:
    """Hands the rows of a DataFrame to regress in a file.

    A table of nothing but strings is unparsed text, so it goes as CSV, whose
    columns regress judges. Any other keeps its types, as Parquet.
    """

    separator: str | None  # of the CSV. It tells whether 1,234 is a decimal, so it is that of the files read.

    @classmethod
    def of(cls, frame):
        fields = [frame.schema[name] for name in plain_columns(frame)]
        if fields and all(isinstance(field.dataType, StringType) for field in fields):
            return cls(fields[0].metadata.get("separator", ","))
        return cls(None)

    @property
    def flags(self):
        """Keeps regress from looking for a title, or for totals, at the ends of a partition."""
        return [f"--sep={self.separator}", "--header", *ONLY_ROWS] if self.separator else []

    def write(self, path, batches):
        """Writes Arrow batches, and reports whether there were any."""
        import pyarrow.parquet

        batches = iter(batches)
        if (first := next(batches, None)) is None:
            return False
        if self.separator:
            with open(path, "w", encoding="utf-8", newline="") as file:
                csv.writer(file, delimiter=self.separator, quoting=csv.QUOTE_ALL, lineterminator="\n").writerow(["", *first.schema.names])
                file.writelines(map(self.lines, chain([first], batches)))
            return True
        with pyarrow.parquet.ParquetWriter(path, first.schema, compression="none", use_dictionary=False, write_statistics=False) as writer:
            for batch in chain([first], batches):
                writer.write_batch(batch)
        return True

    def lines(self, batch):
        """Quotes only the cells that need it, since a quoted NA is a level and a bare one is missing."""
        import pyarrow
        from pyarrow import compute

        cells = ["0"]  # an unnamed index, which . leaves out, so that no line is blank
        for column in batch.columns:
            text = column.cast(pyarrow.string()).fill_null("")
            quoted = compute.binary_join_element_wise('"', compute.replace_substring(text, '"', '""'), '"', "")
            cells.append(compute.if_else(compute.match_substring_regex(text, f'^[ #]|["\r\n{re.escape(self.separator)}]'), quoted, text))
        return "".join(line + "\n" for line in compute.binary_join_element_wise(*cells, self.separator).to_pylist())


def map_batches(frame, function, schema):
    """Is mapInArrow for columns of any name: that itself takes a dot for a field."""
    names = frame.columns
    numbered = frame.toDF(*(f"c{i}" for i in range(len(names))))
    return numbered.mapInArrow(lambda batches: function(batch.rename_columns(names) for batch in batches), schema)


@contextmanager
def calling(path, name):
    """Has errors call a temporary file by a name that the user knows."""
    try:
        yield
    except RegressError as error:
        raise RegressError(error.message.replace(str(path), name), error.status) from None


def columns(frame, names):
    return [frame["`" + name.replace("`", "``") + "`"] for name in names]


def plain_columns(frame):
    return [field.name for field in frame.schema if isinstance(field.dataType, AtomicType)]


def part_flags(flags, names):
    """Returns the reading flags of some names, each as a list of itself and any value, and the other flags."""
    picked, others, flags = [], [], iter(flags)
    for flag in flags:
        name, equals, value = flag.partition("=")
        if name not in names:
            others.append(flag)
        else:
            picked.append([name, value] if equals else [name] + [next(flags, "") for _ in range(READING[name])])
    return picked, others


def reading_flags(flags, names=READING):
    """Picks the flags that say how to read a file."""
    return ["=".join(flag) for flag in part_flags(flags, names)[0]]


def frame_flags(flags):
    """Drops the flags that describe a file. Spark has read it already."""
    return part_flags(flags, FILE_ONLY)[1]


class Cluster:
    """A Spark session, to whose executors the binary has been shipped.

    Its methods take a DataFrame, or the paths of files that every machine can
    see, and then any flags of the command of the same name.
    """

    def __init__(self, spark, binary="regress", slice_mib=64):
        if not (path := shutil.which(binary)):
            raise RegressError(f"regress: cannot find the program {binary}; give its path with --regress", 2)
        self.context, self.binary, self.slice_bytes = spark.sparkContext, Binary(os.path.abspath(path)), int(slice_mib * MIB)
        self.context.addFile(Path(self.binary.path).as_uri())

    def fit(self, data, formula, output, *flags, plan=None, as_json=False):
        """Saves a model in a file on the driver, and returns its summary. A plan, if given, is the path of one."""
        if isinstance(data, DataFrame):
            flags = frame_flags(flags)
        plan = Path(plan).read_bytes() if plan else self._plan(data, [formula] if formula else [], flags)
        add_up = self._sum_frame if isinstance(data, DataFrame) else self._sum_files
        merge = ["merge", "-", "--next=-", f"--output={output or ''}", f"--json={as_json}"]
        while total := add_up(data, plan, reading_flags(flags)):
            try:  # JSON holds the warnings already, and spark-submit would mix them into it
                return self.binary.run(*merge, chunks=[total], warn=not as_json).decode()
            except AnotherRound as another:
                plan = another.plan
        raise RegressError("regress: the table has no rows")

    def _plan(self, data, formula, flags):
        if not isinstance(data, DataFrame):
            return self.binary.run("plan", *formula, *map(os.path.abspath, data), *flags)

        spool = Spool.of(data)

        def from_rows(table):
            with scratch() as folder, calling(folder / "rows", "the DataFrame"):
                if not spool.write(folder / "rows", table.to_batches()):
                    raise RegressError("regress: the DataFrame has no rows")
                return self.binary.run("plan", *formula, folder / "rows", *spool.flags, *flags)

        # The first rows will do, unless they lack a column or an outcome, may not meet a condition, or the design learns from the values, as knots do.
        data = data.select(columns(data, plain_columns(data)))
        head = data.limit(HEAD_ROWS).toArrow()
        whole = all(column.null_count < head.num_rows for column in head.columns) and not has_one_outcome(head, formula)
        if whole and not has_condition(flags):
            plan = from_rows(head)
            if not json.loads(plan).get("learned_from_all_rows"):
                return plan
        return from_rows(data.sample(fraction=min(SAMPLE_ROWS / max(data.count(), 1), 1.0), seed=0).toArrow())

    def _merged(self, summaries):
        with one_line_errors():
            return summaries.treeAggregate(None, self.binary.merge, self.binary.merge)

    def _slices(self, paths, reading, whole=False):
        whole = whole or any(flag.startswith(BY_LINE) for flag in reading)
        pieces = [piece for path in paths for piece in slices(path, 0 if whole else self.slice_bytes)]
        return self.context.parallelize(pieces, len(pieces))

    def _sum_files(self, paths, plan, reading):
        binary = self.binary

        def shard(piece):
            with scratch() as folder:
                return piece.run(binary, "shard", written(folder / "plan", plan), f"--name={piece.path} from byte {piece.start}", *reading)

        try:
            return self._merged(self._slices(paths, reading).map(shard))
        except RegressError as error:
            if CUT_CELL not in error.message:
                raise
        return self._merged(self._slices(paths, reading, whole=True).map(shard))

    def _sum_frame(self, frame, plan, reading):
        binary, settings, spool = self.binary, json.loads(plan), Spool.of(frame)
        used = {column["name"] for column in settings["design"]["columns"] + settings.get("fold_column", [])} | {settings["design"].get("weights")}
        used |= {settings["design"].get("trials")}
        used |= {column["name"] for column in settings.get("by", {}).get("columns", [])}
        condition = settings.get("where", "").casefold().replace("``", "`")
        frame = frame.select(columns(frame, [name for name in frame.columns if name in used or name.strip().casefold() in condition]))
        if settings.get("folds") and not settings.get("fold_column"):
            # Folds go by position, and a partition that is computed again may come in another order.
            frame = frame.sortWithinPartitions(columns(frame, frame.columns))

        def shard(batches):
            import pyarrow

            name = f"partition {TaskContext.get().partitionId()}"
            with scratch() as folder, calling(folder / "rows", name):
                if spool.write(folder / "rows", batches):
                    summary = binary.run("shard", written(folder / "plan", plan), folder / "rows", "--name", name, *spool.flags, *reading)
                    yield pyarrow.record_batch({"summary": [summary]})

        return self._merged(map_batches(frame, shard, "summary binary").rdd.map(lambda row: bytes(row.summary)))

    def predict(self, frame, model, *flags):
        """Returns a DataFrame with the column prediction added and, with --interval, low and high."""
        binary, model = self.binary, self._share(model, flags)
        added = ["prediction", "low", "high"][: 3 if any(flag.startswith("--interval") for flag in flags) else 1]
        frame = frame.withColumnsRenamed({name: name + "_input" for name in added})
        plain, kept = plain_columns(frame), [] if "--only" in flags else frame.columns
        spool = Spool.of(frame)
        flags = [*spool.flags, *frame_flags(flags)]

        def predict(batches):
            import pyarrow.csv

            types = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(added, pyarrow.float64()))
            with scratch() as folder, calling(folder / "rows", f"a batch of partition {TaskContext.get().partitionId()}"):
                path = written(folder / "model", model.value)
                for batch in batches:
                    spool.write(folder / "rows", [batch.select(plain)])
                    text = binary.run("predict", path, folder / "rows", "--only", *flags)
                    predictions = pyarrow.csv.read_csv(io.BytesIO(text), convert_options=types)
                    yield pyarrow.record_batch(batch.select(kept).columns + [c.combine_chunks() for c in predictions.columns], kept + added)

        return map_batches(frame, predict, StructType([frame.schema[name] for name in kept] + [StructField(name, DoubleType()) for name in added]))

    def predict_files(self, paths, model, output, *flags):
        """Writes a folder of CSV files, each with a header, which hold the rows of the files in order."""
        binary, model = self.binary, self._share(model, flags)

        def predict(piece):
            with scratch() as folder:
                piece.run(binary, "predict", written(folder / "model", model.value), "--output", folder / "rows", *flags)
                with open(folder / "rows", "rb") as rows:
                    while lines := rows.readlines(MIB):
                        yield b"".join(lines).removesuffix(b"\n")

        with one_line_errors():
            self._slices(paths, reading_flags(flags)).flatMap(predict).saveAsTextFile(str(output))

    def _share(self, model, flags):
        """Sends a model to the executors, which predict their rows apart from all others."""
        text = Path(model).read_bytes()
        if has_condition(flags):
            raise RegressError("regress: --where is for fit; to predict some rows on a cluster, filter them in Spark first")
        if re.search(rb'"formula": *"(?:[^"\\]|\\.)*\blag *\(', text):
            raise RegressError("regress: lag() needs the earlier rows, which an executor never has; predict on one machine")
        return self.context.broadcast(text)


def has_one_outcome(table, formula):
    """Reports whether the response is a column that holds only one value. The formula is a list of one, or of none."""
    name = formula[0].partition("~")[0].strip(" `").casefold() if formula else table.column_names[-1].casefold()
    return any(own.casefold() == name and len(table[own].drop_null().unique()) == 1 for own in table.column_names)


def has_condition(flags):
    return any(flag.startswith("--where") for flag in flags)


def parse(argv):
    """Returns our own options, and the flags for regress. The formula or the model, and the files, come before any flag."""
    parser = argparse.ArgumentParser(prog="regress_spark.py", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False)
    parser.add_argument("command", choices=["fit", "predict"])
    parser.add_argument("-o", "--output", help="the model, on the driver; or a new folder for the predictions")
    parser.add_argument("--regress", default="regress", metavar="PATH", help="the binary (default: the one on the PATH)")
    parser.add_argument("--json", action="store_true", help="print the summary as JSON")
    parser.add_argument("--plan", metavar="FILE", help="use a plan that regress plan made")
    parser.add_argument("--slice-mib", type=float, default=64, metavar="N", help="cut plain CSV into slices of N MiB, or with 0 not at all")
    parser.add_argument("--format", help="have Spark read the data, in this format: csv, parquet, orc, jdbc and so on")
    parser.add_argument("--option", action="append", default=[], metavar="KEY=VALUE", help="an option for Spark's reader; repeatable")
    parser.add_argument("--sql", metavar="QUERY", help="take the rows of a Spark SQL query")
    count = next((i for i, arg in enumerate(argv) if arg.startswith("-")), len(argv))
    args, flags = parser.parse_known_args(argv[: min(count, 1)] + argv[count:])
    args.paths, args.subject = argv[1:count], None
    if args.paths and (args.command == "predict" or "~" in args.paths[0] and not os.path.exists(args.paths[0])):
        args.subject = args.paths.pop(0)
    if not (args.paths or args.sql or args.format):
        parser.error("name the files before any flag, or give --sql or --format")
    if args.command == "predict" and not (args.subject and args.output):
        parser.error("predict needs a model, and a folder after -o")
    if args.command == "fit" and args.output and not Path(args.output).parent.is_dir():
        parser.error(f"cannot write {args.output}: there is no folder {Path(args.output).parent}")
    if args.output and any(os.path.realpath(args.output) == os.path.realpath(path) for path in args.paths):
        parser.error(f"{args.output} is also an input, and would be lost; write to another file")
    return args, flags


def read(spark, args, flags=()):
    """Returns the paths if regress can read them itself, which is quicker, and otherwise a DataFrame."""
    if args.sql:
        return spark.sql(args.sql)
    if not args.format and all(map(os.path.isfile, args.paths)):
        return args.paths
    options = dict(option.partition("=")[::2] for option in args.option)
    spark.conf.set("spark.sql.caseSensitive", True)  # t and T are two columns
    if args.format not in (None, "csv"):
        return spark.read.load(args.paths or None, args.format, **options)
    files = {path: files_under(spark, path, options) for path in args.paths}
    names = list(chain(*files.values()))
    if not names:
        raise RegressError(f"regress: {' and '.join(args.paths) or 'the call'}: there are no files to read")
    if not args.format and not re.search(r"\.(csv|tsv|txt)(\.\w+)?$", names[0], re.IGNORECASE) and ".csv" not in args.paths[0]:
        return spark.read.load(args.paths, "parquet", **options)
    if args.command == "fit" and not options and (own := local_files(files)):
        return own
    return read_csv(spark, files, options, flags)


def files_under(spark, path, options):
    """Lists the files that Spark would read: not such as _SUCCESS."""
    filters = {key: value for key, value in options.items() if key.lower() in ("pathglobfilter", "recursivefilelookup")}
    return sorted(spark.read.load(path, "binaryFile", **filters).inputFiles())


def local_files(files):
    """Returns the paths of the files in local folders that have no folders such as year=2023, or else None."""
    paths = []
    for folder, names in files.items():
        own = [Path(url2pathname(urlparse(name).path)) for name in names]
        if not os.path.isdir(folder) or any(not path.parent.samefile(folder) for path in own):
            return None
        paths += own
    return paths


def head_of(spark, name, encoding):
    """Returns the first whole lines of a file, wherever it is stored and however it is compressed."""
    hadoop, settings = spark._jvm.org.apache.hadoop, spark._jsparkSession.sessionState().newHadoopConf()
    path = hadoop.fs.Path(spark._jvm.java.net.URI(name))
    stream = path.getFileSystem(settings).open(path)
    try:
        if codec := hadoop.io.compress.CompressionCodecFactory(settings).getCodec(path):
            stream = codec.createInputStream(stream)
        head = bytes(stream.readNBytes(MIB // 16))
    finally:
        stream.close()
    lines = head.decode(encoding, errors="replace").removeprefix("\ufeff").splitlines()
    return [line for line in (lines[:-1] if len(head) == MIB // 16 and len(lines) > 1 else lines) if line.strip()]


def read_csv(spark, files, given, flags):
    """Has Spark read CSV as text, for regress to judge. Spark matches columns by position, so each header is read apart."""
    spark.conf.set("spark.sql.sources.partitionColumnTypeInference.enabled", False)  # year=2023 is text like the rest
    spark.conf.set("spark.sql.csv.parser.columnPruning.enabled", False)  # it would hide a row of the wrong length
    options = {"header": "true", "escape": '"', "mode": "FAILFAST"} | options_of(flags)
    options |= {{"delimiter": "sep", "charset": "encoding"}.get(key.lower(), key.lower()): value for key, value in given.items()}
    frames = {}
    for path, names in files.items():
        groups, multiline = {}, False
        for name in names:
            if lines := head_of(spark, name, options.get("encoding", "utf-8")):
                groups.setdefault(lines[0] if options["header"].lower() == "true" else "", []).append(name)
                multiline = multiline or any(line.count('"') % 2 for line in lines)
        for header, own in groups.items():
            options.setdefault("sep", max(SEPARATORS, key=re.sub(r'"[^"]*"', "", header).count))
            reader = spark.read.options(**{"multiline": multiline} | options)
            frame = reader.csv(path) if len(groups) == 1 else reader.option("basePath", base_of(path)).csv(list(map(literally, own)))
            if header and "_c0" not in header:  # Spark's name for an unnamed index would make it part of .
                frame = frame.withColumnRenamed("_c0", "Unnamed: 0")
            frames[unquote(own[0])] = frame
    if not frames:
        raise RegressError("regress: the table has no rows")
    first, separator = next(iter(frames.values())), options["sep"].replace("\\t", "\t")
    marks = {"separator": separator if separator in list(SEPARATORS) else ","}
    return reduce(DataFrame.union, (in_order(frame, first.columns, name, marks) for name, frame in frames.items()))


def options_of(flags):
    """Returns the options of Spark's reader that do what the flags of regress say."""
    options = {}
    for name, *value in part_flags(flags, FILE_ONLY)[0]:
        if name == "--sep" and value != ["space"]:
            options["sep"] = "\t" if value == ["tab"] else value[0]
        elif name == "--encoding":
            options["encoding"] = value[0]
        elif name != "--header" and [name, *value] != ["--totals", "keep"]:
            flag = " ".join([name, *value])
            raise RegressError(f"regress: Spark's reader has nothing like {flag}; name the files, and not their folder or URL", 2)
    return options


def base_of(path):
    """Returns the folder above any pattern in a path."""
    return re.sub(r"[^/]*[*?\[{].*", "", path) or "."


def literally(name):
    """Returns the path of a file's URI, as a pattern that matches it alone."""
    return re.sub(r"([*?\[\]{}\\])", r"\\\1", unquote(name))


def in_order(frame, names, source, metadata):
    """Selects columns as regress matches them: exactly, or else ignoring case and outer spaces, where only one does."""

    def fold(name):
        return unicodedata.normalize("NFKC", name.strip()).casefold()

    own = []
    for name in names:
        found = [name] if name in frame.columns else [other for other in frame.columns if other not in names and fold(other) == fold(name)]
        if len(found) != 1:
            raise RegressError(f'regress: {source}: there is no column "{name}", which the first file has')
        own += found
    return frame.select([column.alias(name, metadata=metadata) for column, name in zip(columns(frame, own), names)])


def main(argv):
    args, flags = parse(argv)
    spark = SparkSession.builder.appName("regress").getOrCreate()
    try:
        cluster, data = Cluster(spark, args.regress, args.slice_mib), read(spark, args, flags)
        if args.command == "fit":
            sys.stdout.write(cluster.fit(data, args.subject, args.output, *flags, plan=args.plan, as_json=args.json))
        elif isinstance(data, DataFrame):
            with one_line_errors():
                cluster.predict(data, args.subject, *flags).write.parquet(args.output)
        else:
            cluster.predict_files(data, args.subject, args.output, *flags)
    except RegressError as error:
        print(error, file=sys.stderr)
        return error.status
    except (PySparkException, Py4JJavaError, OSError) as error:
        message = error.java_exception.getMessage() if isinstance(error, Py4JJavaError) else error
        print("regress:", str(message).strip().partition("\n")[0], file=sys.stderr)
        return 1
    finally:
        spark.stop()
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

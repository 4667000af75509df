"""Run factmill's extract or enrich on Apache Spark.

    spark-submit job.py enrich --kb my.kb -o hdfs:///out hdfs:///pages/

Spark reads, shuffles and writes lines, and factmill does the rest. Python only describes the job:
the pipes are the JVM's, since PySpark's own would copy every line through a Python worker.
"""

import argparse
import math
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark import SparkFiles, StorageLevel
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

FAN_IN = 16  # How many samples one task merges.
PIPE_BUFFER = 1 << 16
BUILT_IN = ("builtin", "fast")  # The models that the binary holds.


class Cluster:
    """Runs factmill on Spark's workers. Every DataFrame here is lines of text, in the column "value"."""

    def __init__(self, spark: SparkSession, binary: str) -> None:
        self.spark, self.context = spark, spark.sparkContext
        self.jvm: Any = spark._jvm
        self.binary = self.ship(binary)

    def ship(self, path: str) -> str:
        """Send a file to every worker, and return its path there."""
        self.context.addFile(path)
        # An executor keeps shipped files in its working folder. Local mode has only the driver's copies.
        return self.on_driver(path) if self.context._jsc.isLocal() else f"./{Path(path).name}"

    def on_driver(self, shipped: str) -> str:
        return str(SparkFiles.get(Path(shipped).name))

    def read(self, paths: list[str], source: str) -> DataFrame:
        rows = self.spark.read.format(source).load(paths)
        if source != "text":
            if "text" not in map(str.lower, rows.columns):
                sys.exit(f"the documents have no column 'text', only {rows.columns}; rename the one that holds the text")
            # Spark leaves nulls out. factmill skips a document whose text is null, but refuses one that has no such field.
            row = F.struct("*")
            as_json = F.when(F.col("text").isNull(), F.to_json(row, {"ignoreNullFields": "false"})).otherwise(F.to_json(row))
            return rows.select(as_json.alias("value"))
        # factmill would take a stray piece of a dump for prose, and the JVM would replace bytes that are not UTF-8.
        line = F.col("value")
        fits = line.rlike(r"^\s*(\{|$)") & F.is_valid_utf8(line)
        fault = F.concat(F.input_file_name(), F.lit(" is not JSON Lines in UTF-8; convert it with `factmill text`"))
        return rows.select(F.when(fits, line).otherwise(F.raise_error(fault)).alias("value"))

    def pipe(self, lines: DataFrame, *args: str) -> DataFrame:
        """Filter each partition through factmill. An exit status other than 0 fails the task."""
        command = [self.binary, *args, "--quiet", "--threads", self.context.getConf().get("spark.task.cpus", "1")]
        piped = self.strings(lines).pipe(command, {}, False, PIPE_BUFFER, "UTF-8")
        dataset = self.spark._jsparkSession.createDataset(piped.rdd(), self.jvm.org.apache.spark.sql.Encoders.STRING())
        return DataFrame(dataset.toDF(), self.spark)

    def strings(self, lines: DataFrame) -> Any:
        return getattr(lines._jdf, "as")(self.jvm.org.apache.spark.sql.Encoders.STRING()).javaRDD()

    def partitions(self, lines: DataFrame) -> int:
        return int(self.strings(lines).getNumPartitions())

    def locate(self, url: str) -> tuple[Any, Any]:
        """Return Hadoop's file system and path for a URL."""
        path = self.jvm.org.apache.hadoop.fs.Path(url)
        return path.getFileSystem(self.context._jsc.hadoopConfiguration()), path


def train(cluster: Cluster, docs: DataFrame, flags: list[str], args: argparse.Namespace, work: Path) -> str:
    """Draw the sample on the cluster and train on the driver. The sample of several samples is that of the whole."""
    size = ["--sample", args.sample] if args.sample else []
    parts = min(cluster.partitions(docs), cluster.context.defaultParallelism) or 1
    sample = cluster.pipe(docs.coalesce(parts), "sample", *size)
    while parts > 1:
        parts = math.ceil(parts / FAN_IN)
        sample = cluster.pipe(sample.repartition(parts, "value"), "sample", *size)
    sample.write.text(f"{args.output}/sample")

    files, drawn = cluster.locate(f"{args.output}/sample/part-*")
    pages, model = work / "sample.jsonl", work / "enrich.model"
    files.copyToLocalFile(False, files.globStatus(drawn)[0].getPath(), cluster.locate(pages.as_uri())[1], True)
    command = [cluster.on_driver(cluster.binary), "train", *flags, *size, *shlex.split(args.train_flags)]
    subprocess.run([*command, "-o", model, pages], check=True)
    files.copyFromLocalFile(cluster.locate(model.as_uri())[1], cluster.locate(f"{args.output}/model")[1])
    return str(model)


def extract(cluster: Cluster, docs: DataFrame, flags: list[str], args: argparse.Namespace) -> None:
    maps = cluster.partitions(docs)
    if maps < (wanted := args.maps or cluster.context.defaultParallelism):  # A .gz file is one partition.
        maps, docs = wanted, docs.repartition(wanted, "value")
    records = cluster.pipe(docs, "map", *flags)
    # Spark compares strings bytewise, and no byte of a key is below the tab, so sorting lines sorts keys.
    grouped = records.repartition(args.reduces or maps, F.substring_index("value", "\t", 1))
    facts = cluster.pipe(grouped.sortWithinPartitions("value"), "reduce", *flags).persist(StorageLevel.DISK_ONLY)
    # A reducer sees only some of the names, so one task gives the nodes anew. Inside a JSON string a quote is escaped.
    unlinked = F.col("value").contains('"status":"unlinked"')
    with_nodes = cluster.pipe(facts.filter(unlinked).repartition(1), "merge", "-")
    parts = facts.filter(~unlinked).union(with_nodes).repartition(args.reduces or maps, "value")
    confidence = F.get_json_object("value", "$.confidence").cast("double")
    parts.sortWithinPartitions(confidence.desc(), "value").write.text(f"{args.output}/facts")


def run(spark: SparkSession, args: argparse.Namespace, work: Path) -> None:
    cluster = Cluster(spark, args.factmill)
    files, output = cluster.locate(args.output)
    if files.exists(output) and len(files.listStatus(output)):
        sys.exit(f"{args.output} is not empty; remove it, or name another folder")
    docs = cluster.read(args.docs, args.format)

    kb = args.kb[0] if args.kb else None
    if kb and (len(args.kb) > 1 or not kb.endswith(".kb")):  # Or else every task would build it again.
        kb = str(work / "built.kb")
        subprocess.run([cluster.on_driver(cluster.binary), "kb", "build", "-o", kb, *args.kb], check=True)
    given = {"kb": kb, "parser": args.parser, "model": args.model, "schema": args.schema}
    built_in = {"model": given.pop("model")} if args.model in BUILT_IN else {}
    shipped = built_in | {flag: cluster.ship(path) for flag, path in given.items() if path}
    if args.command == "enrich":
        flags = [f"--{flag}={cluster.on_driver(path)}" for flag, path in shipped.items()]
        shipped["model"] = cluster.ship(train(cluster, docs, flags, args, work))
        args.status = args.status or ["new", "conflict", "unlinked"]

    flags = [f"--{flag}={path}" for flag, path in shipped.items()]
    flags += [f"--property={p}" for p in args.property] + [f"--status={s}" for s in args.status]
    flags += [f"--min-confidence={args.min_confidence}", *["--explain"] * args.explain]
    # A wrong flag or model is reported here in factmill's words, and not as a failure of every task.
    check = [cluster.on_driver(cluster.binary), "reduce", *flags]
    subprocess.run(check, cwd=SparkFiles.getRootDirectory(), stdin=subprocess.DEVNULL, check=True)
    extract(cluster, docs, flags, args)


def arguments() -> argparse.Namespace:
    p = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    p.add_argument("command", choices=["extract", "enrich"])
    p.add_argument("docs", nargs="+", help="files, folders or globs of JSON Lines")
    p.add_argument("-o", "--output", required=True, help="a new folder for facts/, and for enrich's sample/ and model")
    p.add_argument("--kb", action="append", default=[], help="a built .kb file, or source files on the driver")
    p.add_argument("--model", help="for extract: a file, builtin (the default) or fast")
    p.add_argument("--schema", help="for extract: relations of your own, in YAML")
    p.add_argument("--parser", help="a pipeline from `factmill parser train`")
    p.add_argument("--factmill", default=shutil.which("factmill"), help="the binary (default: the one on PATH)")
    p.add_argument("--format", default="text", help="another Spark source with a column 'text', such as parquet")
    p.add_argument("--min-confidence", type=float, default=0.5)
    p.add_argument("--property", action="append", default=[])
    p.add_argument("--status", action="append", default=[], help="new, known, conflict or unlinked")
    p.add_argument("--explain", action="store_true")
    p.add_argument("--sample", metavar="MB", help="for enrich: train on at most this much text")
    p.add_argument("--train-flags", default="", help="for enrich, such as --train-flags='--seed 1 --folds 2'")
    p.add_argument("--maps", type=int, help="spread the documents over at least this many tasks (default: the cores)")
    p.add_argument("--reduces", type=int, help="tasks that merge facts, and so output files (default: as maps)")
    args = p.parse_intermixed_args()
    if not args.factmill:
        p.error("factmill is not on PATH; give --factmill")
    if args.command == "enrich" and (not args.kb or args.model):
        p.error("enrich trains its own model from a KB; give --kb and no --model, or use extract")
    if args.command == "enrich" and args.schema:
        p.error("enrich learns the relations of the KB; for those of a schema, use extract")
    if args.command == "extract" and (args.sample or args.train_flags):
        p.error("extract does not train; use enrich")
    # Spark ships a file under the name that a link leads to.
    for name in ("factmill", "parser", "schema"):
        setattr(args, name, resolved(getattr(args, name)))
    args.model = args.model if args.model in BUILT_IN else resolved(args.model)
    args.kb = [resolved(path) for path in args.kb]
    return args


def resolved(path: str | None) -> str | None:
    return os.path.realpath(path) if path and os.path.exists(path) else path


def main() -> None:
    args = arguments()
    builder = SparkSession.builder.appName(f"factmill {args.command}")
    # The plan is fixed, and its commands look for the shipped files in the executor's own folder.
    builder = builder.config("spark.sql.adaptive.enabled", False).config("spark.sql.artifact.isolation.enabled", False)
    with tempfile.TemporaryDirectory() as work, builder.getOrCreate() as spark:
        try:
            run(spark, args, Path(work))
        except subprocess.CalledProcessError as failure:  # factmill has said why.
            sys.exit(failure.returncode)
        except Py4JJavaError as failure:
            sys.exit(f"{failure.java_exception}\nIf factmill failed in a task, its reason is in that executor's stderr.")


if __name__ == "__main__":
    main()

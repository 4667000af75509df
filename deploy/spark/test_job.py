"""Tests the job on a real standalone cluster. .ci/spark installs what it needs and runs it."""

import filecmp
import gzip
import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from compare import Run, Standalone, digests, lines_of, standalone

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
KB, PAGES = str(EXAMPLES / "kb.csv"), EXAMPLES / "pages.jsonl"
QUICK_START = [f"spark.{role}.extraJavaOptions=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC" for role in ("driver", "executor")]


class JobTest(unittest.TestCase):
    cluster: Standalone

    @classmethod
    def setUpClass(cls) -> None:
        cls.cluster = cls.enterClassContext(standalone(Path(cls.enterClassContext(tempfile.TemporaryDirectory()))))

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" with a space")))
        self.out = self.folder / "out"

    def submit(self, *args: str | Path, kill_worker: bool = False) -> Run:
        return self.cluster.submit([*map(str, args), "-o", str(self.out)], QUICK_START, kill_worker)

    def assert_same_facts(self, *args: str | Path) -> None:
        alone = self.folder / "facts.jsonl"
        subprocess.run(["factmill", *args, "-q", "-o", alone], check=True)
        self.assertGreater(len(digests([alone])), 10)
        self.assertEqual(digests(self.out.glob("facts/part-*")), digests([alone]))

    def test_enrich_matches_one_machine_though_a_worker_dies(self) -> None:
        pages = [json.loads(line) for line in lines_of([PAGES])]
        pages += [page | {"id": "copy", "text": page["text"] + " Zoë 🦉\u2028agrees."} for page in pages[::3]]
        docs = self.folder / "docs"
        docs.mkdir()
        for i in range(3):
            text = "".join(json.dumps(page, ensure_ascii=False) + "\r\n\r\n" for page in pages[i::3])
            (docs / f"{i}.jsonl.gz").write_bytes(gzip.compress(text.encode("utf-8-sig")))
        args = ("enrich", "--kb", KB, "--min-confidence", "0.1", docs)

        run = self.submit(*args, "--maps", "8", "--reduces", "3", kill_worker=True)

        self.assertEqual(run.status, 0, run.log)
        self.assertIn("Lost executor", run.log)
        self.assertGreater(run.failed_tasks, 0)
        self.assert_same_facts(*args, "--save-model", self.folder / "model")
        self.assertTrue(filecmp.cmp(self.out / "model", self.folder / "model", shallow=False))

    def test_a_failure_after_some_output_fails_the_job(self) -> None:
        docs = self.folder / "docs.jsonl"
        docs.write_bytes(PAGES.read_bytes() * 20 + b'{"text": "cut short\n')

        run = self.submit("extract", docs)

        self.assertNotEqual(run.status, 0)
        self.assertIn("Subprocess exited with status 1", run.log)
        self.assertEqual(list(self.out.glob("facts/*")), [])
        self.assertIn(b"not valid JSON", b"".join(lines_of(self.cluster.folder.glob("worker*/*/*/stderr"))))

    def test_a_schema_reaches_the_workers(self) -> None:
        args = ("extract", "--model", "builtin", "--schema", EXAMPLES / "deals" / "schema.yaml", PAGES)

        run = self.submit(*args)

        self.assertEqual(run.status, 0, run.log)
        self.assert_same_facts(*args)

    def test_another_format_is_refused(self) -> None:
        run = self.submit("extract", EXAMPLES / "curie.txt")

        self.assertNotEqual(run.status, 0)
        self.assertIn("curie.txt is not JSON Lines", run.log)

    def test_extract_reads_other_sources_and_skips_a_null_text(self) -> None:
        docs = self.folder / "docs.jsonl"
        docs.write_bytes(PAGES.read_bytes() + b'{"title": "Empty", "text": null}\n')

        run = self.submit("extract", "--format", "json", "--explain", docs)

        self.assertEqual(run.status, 0, run.log)
        self.assert_same_facts("extract", "--explain", docs)


if __name__ == "__main__":
    unittest.main()

"""Tests the installed wheel. .ci/wheel builds it, installs it and runs this away from the checkout."""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import factmill
import pandas

BIRTH = "Zoë 🦉 waved. Bernard Ebbers was born in Edmonton."


class WheelTest(unittest.TestCase):
    def test_spans_slice_the_text(self) -> None:
        [fact] = factmill.extract(BIRTH, property=["P19", "P20"], min_confidence=0.6, inferred=False, kb=None)
        self.assertEqual(BIRTH[slice(*fact["evidence"][0]["object_span"])], "Edmonton")

    def test_files_are_read_whatever_their_names(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "-a b.txt").write_text(BIRTH, encoding="utf-8")
            self.assertEqual(factmill.extract_files(Path(folder), property="P19")[0]["object_label"], "Edmonton")

    def test_merged_runs_share_a_node(self) -> None:
        runs = [factmill.extract(text, property=["P19", "P20"]) for text in (BIRTH, "Bernie Ebbers died in Brookhaven.")]
        graph = factmill.to_networkx(factmill.merge(*runs))
        edges = {(graph.nodes[a]["name"], edge["type"], edge["confidence"] > 0.5) for a, _, edge in graph.edges(data=True)}
        self.assertEqual(edges, {("Bernard Ebbers", "PLACE_OF_BIRTH", True), ("Bernard Ebbers", "PLACE_OF_DEATH", True)})

    def test_tables_go_in_and_come_out(self) -> None:
        given = pandas.DataFrame({"id": ["a", "b"], "text": [BIRTH, None], "date": pandas.to_datetime(["2020-01-02", "2020-01-03"])})
        with self.assertWarns(UserWarning):
            table = factmill.to_pandas(factmill.extract(given.to_dict("records"), property="P19"))
        self.assertEqual(table[~table["inferred"]][["document", "object_label"]].values.tolist(), [["a", "Edmonton"]])
        self.assertRaises(TypeError, factmill.extract, given)

    def test_a_schema_is_a_path_or_a_dict(self) -> None:
        example = "🦉 [Ada Lovelace](subject) was born in [London](object)."
        schema = {"relations": [{"id": "born", "description": "a person was born in a place", "examples": [example]}]}
        facts = factmill.extract(BIRTH, schema=schema, property="born", min_confidence=0.1)
        self.assertEqual(facts[0]["object_label"], "Edmonton")
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "s.json").write_text(json.dumps(schema), encoding="utf-8")
            self.assertEqual(factmill.extract(BIRTH, schema=Path(folder, "s.json"), property="born", min_confidence=0.1), facts)
        self.assertRaisesRegex(factmill.Error, 'no "description"', factmill.extract, BIRTH, schema=[{"id": "born"}])

    def test_nothing_gives_nothing(self) -> None:
        self.assertEqual(factmill.merge(factmill.extract([])), [])
        self.assertIn("subject_node", factmill.to_pandas([]))
        self.assertEqual(len(factmill.to_networkx([])), 0)

    def test_a_failure_has_the_binarys_words(self) -> None:
        self.assertRaisesRegex(factmill.Error, "the model has no property", factmill.extract, BIRTH, property="--help")

    def test_the_command_is_installed(self) -> None:
        self.assertIn(b"factmill", subprocess.check_output([Path(sys.executable).with_name("factmill"), "--version"]))

    def test_the_manuals_example_runs(self) -> None:
        manual = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
        [example] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
        self.assertIn(b"Edmonton", subprocess.check_output([sys.executable, "-I", "-c", example]))


if __name__ == "__main__":
    unittest.main()

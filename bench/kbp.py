"""Runs Stanford CoreNLP's KBP annotator, and gives its triples as facts of Wikidata's properties. It needs Java 17 and Maven."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import measure
from texts import Page, Text

FOLDER = Path(__file__).resolve().parent / "corenlp"
Fact = dict[str, Any]

# The relations that give each property; "~" swaps subject and object. Doubtful ones follow their hits on training data.
RELATIONS = {
    "P17": "org:country_of_headquarters",
    "P19": "per:city_of_birth per:stateorprovince_of_birth per:country_of_birth",
    "P20": "per:city_of_death per:stateorprovince_of_death per:country_of_death",
    "P26": "per:spouse ~per:spouse",
    "P27": "per:origin per:countries_of_residence",
    "P39": "per:title",
    "P40": "per:children ~per:parents",
    "P69": "per:schools_attended",
    "P108": "per:employee_or_member_of ~org:top_members_employees org:member_of ~org:members",
    "P112": "org:founded_by",
    "P127": "org:shareholders",
    "P140": "per:religion",
    "P159": "org:city_of_headquarters org:stateorprovince_of_headquarters",
    "P355": "org:subsidiaries ~org:parents",
    "P551": "per:cities_of_residence per:statesorprovinces_of_residence",
    "P569": "per:date_of_birth",
    "P570": "per:date_of_death",
    "P571": "org:date_founded",
    "P576": "org:date_dissolved",
    "P749": "org:parents ~org:subsidiaries",
    "P3373": "per:siblings ~per:siblings",
}
# KBP does not tell an occupation from a position, or a party, team or society from an employer.
MERGED = {"P106": "P39", "P54": "P108", "P102": "P108", "P463": "P108"}
# It knows the country and the owner only of an organisation, and the labelled sets give them for any thing.
PROPERTIES = [p for p in RELATIONS if p not in ("P17", "P127")]


def merged(fact: Fact) -> Fact:
    return fact | {"property": MERGED.get(fact["property"], fact["property"])}


def merged_gold(page: Page) -> Page:
    """Return a labelled document with the properties merged. A merged one is checked only if all its parts are."""
    partly = {whole for part, whole in MERGED.items() if (part in page["checked"]) != (whole in page["checked"])}
    checked = [p for p in page["checked"] if p not in MERGED and p not in partly]
    return page | {"checked": checked, "facts": [f for f in map(merged, page["facts"]) if f["property"] in checked]}


def facts(triples: list[Any]) -> Iterator[Fact]:
    evidence = defaultdict(list)
    for triple in triples:
        ways = [(triple["relation"], triple["subject"], triple["object"]), (f"~{triple['relation']}", triple["object"], triple["subject"])]
        for relation, subject, obj in ways:
            for prop, relations in RELATIONS.items():
                if relation in relations.split() and subject["label"] != obj["label"]:
                    spans = {"document": triple["document"], "subject_span": subject["span"], "object_span": obj["span"]}
                    evidence[triple["document"], subject["label"], prop, obj["label"], obj["date"]].append(spans)
    for (_, subject, prop, obj, date), found in evidence.items():
        value = {"object": date, "object_type": "date"} if date else {}
        yield {"subject_label": subject, "property": prop, "object_label": obj, **value, "confidence": 1, "evidence": found}


def extract(text: Text) -> tuple[float, list[Fact]]:
    """Return the CPU seconds, without loading, and the facts."""
    jars = text.path.with_name("corenlp.classpath").resolve()
    measure.run(["mvn", "-q", "-B", "-f", FOLDER / "pom.xml", "dependency:build-classpath", f"-Dmdep.outputFile={jars}"])
    cost = measure.run(["java", "-XX:+UseSerialGC", "-Xmx6g", "-cp", jars.read_text(), FOLDER / "Kbp.java", text.path], keep_output=True)
    reply = json.loads(cost.output)
    return reply["seconds"], list(facts(reply["triples"]))

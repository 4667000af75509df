#!/usr/bin/env python3
"""Write reference.json: what transformers makes of some texts, with each model that the tests hold this package to.

    pip install torch transformers
    reference.py > reference.json
"""

import json
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer

MODELS = ["sentence-transformers/all-MiniLM-L6-v2", "distilbert/distilbert-base-cased-distilled-squad"]
TEXTS = [
    "Zo\u00eb M\u00fcller-Bront\u00eb's caf\u00e9 opened in S\u00e3o Paulo on 3/4/1999, for US$1,200.50 (\u20ac9).",
    "\u0130stanbul \u039f\u0394\u039f\u03a3 \u041c\u043e\u0441\u043a\u0432\u0430 Stra\u00dfe \ufb01nal e\u0301 \u212b x\u00b2 \u00bd",
    "\u6771\u4eac\u3067\u3059\u304c \ud55c\uad6d\uc5b4 \uf900 \u0939\u093f\u0928\u094d\u0926\u0940 \u0645\u0635\u0631",
    "soft\u00adhyphen zero\u200bwidth no\u00a0break nul\x00l tab\tline\u2028feed\x0cform\x85next \ufffd \ue000",
    "\u201cQuoted\u201d \u2014 dash\u2010ed\u2026 a+b=c^2|~`<> ##ing \U0001f600 smile\U0001f600d",
    "pneumonoultramicroscopicsilicovolcanoconiosis acetylcholinesterase " + "b" * 101,
]
PAIR = (
    "Ada Lovelace was born in London in 1815. She wrote the first program for the Analytical Engine, which Charles Babbage never built.",
    "At no time was she married to him.",
)
STRIDE = 13  # Every value would make a large file. This is prime to the widths, so the sample meets every channel.


def describe(name: str) -> dict[str, Any]:
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    inputs = tokenizer(*PAIR, return_tensors="pt", return_token_type_ids=model.config.model_type == "bert")
    with torch.no_grad():
        values = model(**inputs).last_hidden_state.flatten()[::STRIDE].tolist()
    return {
        "model": name,
        "texts": {text: tokenizer(text, add_special_tokens=False)["input_ids"] for text in TEXTS},
        "pair": PAIR,
        "pieces": inputs["input_ids"][0].tolist(),
        "kinds": inputs.get("token_type_ids", 0 * inputs["input_ids"])[0].tolist(),
        "stride": STRIDE,
        "values": [round(value, 4) for value in values],
    }


print("[\n" + ",\n".join(json.dumps(describe(name), separators=(",", ":")) for name in MODELS) + "\n]")

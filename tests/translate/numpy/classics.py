"""Sixteen classic functions. Each has a model-written `reference`, and draws its `arguments`."""

import ast
import json
from pathlib import Path

import numpy as np

LINES = Path(__file__).with_name("classics.jsonl").read_text("utf-8").splitlines()
CLASSICS = [json.loads(line) for line in LINES]


def drawn(case, n, seed=0):
    return eval(case["arguments"], {"g": np.random.default_rng(seed), "n": n, "np": np})


def nodes(text):
    functions = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
    return sum(len(list(ast.walk(node))) for node in functions)

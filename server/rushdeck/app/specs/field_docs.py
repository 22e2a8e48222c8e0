"""The docstring under each field of a struct. Python keeps none, so they are read from source."""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise


def field_docs(struct: type) -> dict[str, str]:
    """By the field's name in Python. Inherited fields are included."""
    docs: dict[str, str] = {}
    for base in reversed(struct.__mro__):
        if base.__module__.startswith("rushdeck."):
            docs |= _docs_by_class(base.__module__).get(base.__name__, {})
    return docs


@cache
def _docs_by_class(module: str) -> dict[str, dict[str, str]]:
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    return {node.name: _docs_in(node) for node in tree.body if isinstance(node, ast.ClassDef)}


def _docs_in(definition: ast.ClassDef) -> dict[str, str]:
    docs = {}
    for pair in pairwise(definition.body):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                docs[name] = " ".join(text.split())
    return docs

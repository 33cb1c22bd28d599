"""R-style formulas, read without running any code.

This needs only the standard library, because formulas are checked at every start of the workflow.
"""

import ast
import re
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from topicgrid.errors import StudyError

_FUNCTIONS = {"s": "s", "log": "log", "C": "C", "factor": "C"}
_NAME = re.compile(r"`([^`]+)`|(?<![\w.])([^\W\d][^\s`+*:(),=~/^|'\"\[\]-]*)")
_ALLOWED = (
    "A formula may hold column names (in `backticks` if they have spaces), s(x), s(x, df=4), "
    "log(x), factor(x), +, *, : and brackets."
)
_MAX_LENGTH, _MAX_TERMS = 2000, 200


class Factor(NamedTuple):
    """A column, perhaps inside `s`, `log` or `C`."""

    column: str
    function: str = ""
    df: int | None = None

    def __str__(self) -> str:
        df = f", df={self.df}" if self.df else ""
        return f"{self.function}({self.column}{df})" if self.function else self.column


Term = tuple[Factor, ...]


def parse_formula(formula: str) -> list[Term]:
    """The terms besides the intercept, main effects first. `a * b` is `a + b + a:b`."""
    names: list[str] = []

    def hide(match: re.Match[str]) -> str:
        names.append(match[1] or match[2])
        return f"_{len(names) - 1}"

    def name(node: ast.expr | str | None) -> str:
        hidden = node.id if isinstance(node, ast.Name) else node
        if not isinstance(hidden, str):
            raise ValueError
        return names[int(hidden[1:])]

    def read(node: ast.expr) -> list[Term]:
        match node:
            case ast.Constant(1):
                return []
            case ast.Name():
                return [(Factor(name(node)),)]
            case ast.Call(function, [column], []) if name(function) in _FUNCTIONS:
                return [(Factor(name(column), _FUNCTIONS[name(function)]),)]
            case ast.Call(function, [column], [ast.keyword(key, ast.Constant(int(df)))]) if (
                name(function) == "s" and name(key) == "df" and df > 0
            ):
                return [(Factor(name(column), "s", df),)]
            case ast.Call(function, [column, ast.Constant(int(df))], []) if (
                name(function) == "s" and df > 0
            ):
                return [(Factor(name(column), "s", df),)]
            case ast.BinOp(left, ast.Add(), right):
                return read(left) + read(right)
            case ast.BinOp(left, ast.Mult() | ast.Pow() as operator, right):
                first, second = read(left), read(right)
                if len(first) * len(second) > _MAX_TERMS:
                    raise StudyError(f"{formula!r} has more than {_MAX_TERMS} terms.")
                crossed = [tuple(dict.fromkeys(a + b)) for a in first for b in second]
                return crossed if isinstance(operator, ast.Pow) else first + second + crossed
        raise ValueError

    source = _NAME.sub(hide, " ".join(formula.split()).removeprefix("~")).strip()
    try:
        if len(source) > _MAX_LENGTH or "**" in source:
            raise ValueError
        # Python's ** binds tighter than *, as R's : does.
        terms = read(ast.parse(source.replace(":", "**") or "1", mode="eval").body)
    except StudyError:
        raise
    except (SyntaxError, ValueError, IndexError, RecursionError):
        raise StudyError(f"cannot read {formula[:200]!r}. {_ALLOWED}") from None
    return sorted({frozenset(term): term for term in terms}.values(), key=len)


def formula_columns(formula: str) -> list[str]:
    """The columns that a formula names, each once."""
    return list(dict.fromkeys(f.column for term in parse_formula(formula) for f in term))


def _readable(formula: str) -> str:
    parse_formula(formula)
    return formula


Formula = Annotated[str, AfterValidator(_readable)]

"""The small changes that mutation_score.py makes to source that clang-format has laid out."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

INDEX = r"(?:(?:\w+\.)?[a-z]\d?|d[a-z]|row|column|axis|cell|point|\d)(?: [-+] \w+)?"
MATHS = "sqrt|rsqrt|sin|cos|exp|expm1|log|pow|fabs|floor|ceil|rint|fmod|fmax|fmin|fma|hypot"

# An operator's name, a pattern, and what takes the place of one match.
OPERATORS = [
    ("comparison", r" ([<>]) ", r" \1= "),
    ("comparison", r" ([<>])= ", r" \1 "),
    ("comparison", r" == ", " != "),
    ("comparison", r" != ", " == "),
    ("off-by-one", r" [-+] 1\b(?!\.| [*/])", ""),
    ("off-by-one", r"(for \(\w+ \w+ = [^;,]+)([;,])", r"\1 + 1\2"),
    ("sign", r" \+(=?) ", r" -\1 "),
    ("sign", r" -(=?) ", r" +\1 "),
    ("sign", r"(?<=[ ({\[])-(?=[\w(])", ""),
    ("dropped atomic", r"\batomic(Add|Sub|Max|Min|Or|Exch)\(", r"plain\1("),
    ("dropped barrier", r"\b__sync(threads|warp)\(\w*\);", "{}"),
    ("swapped index", rf"(?:(?<=\()|(?<=, ))({INDEX}), (?!\1[,)])({INDEX})(?=[,)])", r"\2, \1"),
    ("swapped index", r"\[([^\[\]]+)\]\[(?!\1\])([^\[\]]+)\]", r"[\2][\1]"),
    ("swapped index", r"\bextent\(1\)", "extent(0)"),
    ("swapped index", r"\bextent\(2\)", "extent(1)"),
    ("float function", rf"(?:std::|(?<![\w.:]))({MATHS})\(", r"\1f("),
    ("float function", r"std::abs\(", "fabsf("),
]

# What a dropped atomic calls.
PLAIN_UPDATES = "".join(
    f"template <class T, class V> T plain{name}(T* p, V v) {{ T o = *p; *p = {new}; return o; }}\n"
    for name, new in {
        "Add": "o + v",
        "Sub": "o - v",
        "Max": "o < v ? v : o",
        "Min": "v < o ? v : o",
        "Or": "o | v",
        "Exch": "v",
    }.items()
)


@dataclass(frozen=True)
class Mutant:
    file: str
    line: int
    operator: str
    before: str
    after: str
    occurrence: int  # Among the file's lines that read the same, from 1

    @property
    def key(self) -> tuple[str, str, str, int]:
        """Names the mutant whatever happens to the other lines of its file."""
        return self.file, self.before, self.after, self.occurrence

    def applied_to(self, source: str) -> str:
        lines = source.split("\n")
        lines[self.line - 1] = lines[self.line - 1].replace(self.before, self.after, 1)
        return "\n".join(lines)


def mutants_of(file: str, source: str) -> Iterator[Mutant]:
    """Every change of one operator at one place, outside comments, strings and directives."""
    seen: Counter[str] = Counter()
    for number, line in enumerate(source.split("\n"), 1):
        code = line.split("//")[0].strip()
        if code.startswith(("#", "static_assert")):
            continue
        seen[code] += 1
        masked = re.sub(r'"[^"]*"', lambda text: '"' * len(text[0]), code) + " "
        for operator, pattern, replacement in OPERATORS:
            for match in re.finditer(pattern, masked):
                after = code[: match.start()] + match.expand(replacement) + code[match.end() :]
                yield Mutant(file, number, operator, code, after.strip(), seen[code])

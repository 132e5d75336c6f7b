"""The operators of the mutation score."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "scripts"))
from mutations import mutants_of  # noqa: E402


@pytest.mark.parametrize(
    ("operator", "before", "after"),
    [
        ("comparison", "if (i < n) f<T>(a << b);", ["if (i <= n) f<T>(a << b);"]),
        ("comparison", "x = a >= b == c;", ["x = a > b == c;", "x = a >= b != c;"]),
        ("off-by-one", "x[n - 1] = y + 1.5 + 10;", ["x[n] = y + 1.5 + 10;"]),
        ("off-by-one", "for (int i = 0; i < n; ++i)", ["for (int i = 0 + 1; i < n; ++i)"]),
        ("sign", "p->x += f(-y, 1e-3);", ["p->x -= f(-y, 1e-3);", "p->x += f(y, 1e-3);"]),
        ("dropped atomic", "atomicAdd(&x, 1);", ["plainAdd(&x, 1);"]),
        ("dropped barrier", "if (a) __syncthreads();", ["if (a) {}"]),
        ("swapped index", "x(j, n + 1) = y(i, i);", ["x(n + 1, j) = y(i, i);"]),
        ("swapped index", "t[j][i] = 0;", ["t[i][j] = 0;"]),
        ("float function", "r = std::sqrt(my_exp(x));", ["r = sqrtf(my_exp(x));"]),
    ],
)
def test_an_operator_changes_one_place(operator, before, after):
    assert [m.after for m in mutants_of("k.cu", before) if m.operator == operator] == after


def test_only_code_is_changed():
    assert not list(mutants_of("k.cu", '#if A < B\n// a + b\nf("a < b");  // a - b'))


def test_equal_lines_are_told_apart():
    source = "  a = -b;  // first\n  a = -b;\n"
    first, second = mutants_of("k.cu", source)
    assert first.key != second.key
    assert second.applied_to(source) == "  a = -b;  // first\n  a = b;\n"

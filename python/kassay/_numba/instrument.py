"""Rewrites a kernel's LLVM text so that the emulator sees its accesses and carries out the rest.

Each call gets a function's address, and a last argument that says where in the source it is.
"""

import re
from collections.abc import Callable
from typing import NoReturn

from .. import _native
from .._sites import Place, add_site
from .lowering import places
from .refusal import refuse

_LOCATION = re.compile(
    r"^!(\d+) = (?:distinct )?!DILocation\(line: (\d+).*?(?:inlinedAt: !(\d+))?\)$", re.M
)
_DEBUG_LINE = re.compile(r",? !dbg !(\d+)")
_OTHER_METADATA = re.compile(r", ![\w.]+ !\d+")
_RESULT = r'(?P<result>%\S+ = |%"[^"]*" = |)'
# A pointer may be a constant expression, with commas in it.
_POINTER = r"(?P<pointer>ptr [%@]\S+|ptr \w+ .*\)|ptr \w+)"
# In the order of emulated/kernel.hpp's Position.
_REGISTERS = ["tid", "ctaid", "ntid", "nctaid"]


def _size_of(kind: str) -> str:
    return f"i64 ptrtoint (ptr getelementptr ({kind}, ptr null, i32 1) to i64)"


def _pointer_to(address: int) -> str:
    return f"inttoptr (i64 {address} to ptr)"


class _Rewriter:
    def __init__(self, text: str, reports_exceptions: bool) -> None:
        self.locations = {
            number: (int(line), caller) for number, line, caller in _LOCATION.findall(text)
        }
        self.defined = set(re.findall(r'^define .*?@"?([^"(]+)"?\(', text, re.M))
        self.reports_exceptions = reports_exceptions
        self.location = ""
        self.temporaries = 0

    def rewrite(self, line: str) -> str:
        location = _DEBUG_LINE.search(line)
        self.location = location[1] if location else ""
        line = _OTHER_METADATA.sub("", _DEBUG_LINE.sub("", line))
        for pattern, rule in _RULES:
            if parts := pattern.fullmatch(line):
                return rule(self, parts)
        if re.match(rf"  {_RESULT}(load|store|atomicrmw|cmpxchg|(tail )?call) ", line):
            self._refuse(f"the LLVM instruction `{line.strip()}`")
        return line

    def _trace(self) -> list[Place]:
        trace, location = [], self.location
        while location:
            place, location = self.locations[location]
            trace += [places[place]] if place else []
        return trace

    def _refuse(self, what: str) -> NoReturn:
        refuse(what + "".join(f", at {file}:{line}" for file, line in self._trace()[:1]))

    def _call(self, name: str, kind: str, *arguments: str, alignment: int = 1) -> str:
        address = _native.find_device_function(name.encode())
        if not address:
            self._refuse(f"`{name}` in device code")
        site = f"ptr {_pointer_to(add_site(self._trace(), alignment))}"
        return f"call {kind} {_pointer_to(address)}({', '.join(filter(None, [*arguments, site]))})"

    def _temporary(self) -> str:
        self.temporaries += 1
        return f"%kassay.{self.temporaries}"

    def access(self, parts: re.Match[str]) -> str:
        arguments = parts["pointer"], _size_of(parts["kind"])
        name, alignment = f"kassay.{parts['use']}", int(parts["alignment"])
        return f"{self._call(name, 'void', *arguments, alignment=alignment)}\n{parts[0]}"

    def copy(self, parts: re.Match[str]) -> str:
        checks = [("kassay.load", parts["source"]), ("kassay.store", parts["target"])]
        calls = [
            self._call(name, "void", f"ptr {pointer}", parts["size"])
            for name, pointer in checks
            if pointer
        ]
        return "\n".join([*calls, parts[0]])

    def atomic(self, parts: re.Match[str]) -> str:
        kind = parts["kind"]
        result = f"{{ {kind}, i1 }}" if parts["name"] == "cmpxchg" else kind
        return parts["result"] + self._call(f"{parts['name']} {kind}", result, parts["arguments"])

    def register(self, parts: re.Match[str]) -> str:
        word = 3 * _REGISTERS.index(parts["name"]) + "xyz".index(parts["axis"])
        address = _native.address_of("emulator_position") + 4 * word
        return f"{parts['result']}load i32, ptr {_pointer_to(address)}"

    def assembly(self, parts: re.Match[str]) -> str:
        name = " ".join(re.findall(r"\b[a-z]+(?:\.\w+)+|%\w+", parts["text"]))
        return parts["result"] + self._call(name, parts["kind"], parts["arguments"])

    def call(self, parts: re.Match[str]) -> str:
        name = parts["name"]
        if name in self.defined or (name.startswith("llvm.") and not name.startswith("llvm.mem")):
            return parts[0]
        if name == "kassay.raise" and not self.reports_exceptions:
            return ""
        return parts["result"] + self._call(name, parts["kind"], parts["arguments"])

    def truncation(self, parts: re.Match[str]) -> str:
        name = f"{parts['name']} {parts['real']} {parts['kind']}"
        argument = f"{parts['real']} {parts['value']}"
        return parts["result"] + self._call(name, parts["kind"], argument)

    def shift(self, parts: re.Match[str]) -> str:
        """A GPU takes a count beyond the width as the width, where LLVM leaves it undefined."""
        name, bits, value, count = parts["name"], int(parts["bits"]), parts["value"], parts["count"]
        fits, shifted, filled = (self._temporary() for _ in range(3))
        kind = f"i{bits}"
        return (
            f"{fits} = icmp ult {kind} {count}, {bits}\n"
            f"{shifted} = {name} {kind} {value}, {count}\n"
            f"{filled} = ashr {kind} {value if name == 'ashr' else 0}, {bits - 1}\n"
            f"{parts['result']}select i1 {fits}, {kind} {shifted}, {kind} {filled}"
        )


_TYPE = r"(?P<kind>\w+|<?\{.*?\}>?|\[.*?\])"
_CALL = r"(?:tail )?call (?:(?:fast|nnan|ninf|nsz|arcp|contract|afn|reassoc) )*(?P<kind>.*?) "
_ARGUMENTS = r"\((?P<arguments>.*)\)(?: #\d+)?"
_ALIGNED = rf", {_POINTER}, align (?P<alignment>\d+)"
_RANGE = r"ptr (?:align \d+ )?(?P<{}>%\S+|\w+ .*?\))"
_PATTERNS: dict[str, Callable[[_Rewriter, re.Match[str]], str]] = {
    rf"(?P<use>load) (?P<kind>.*?){_ALIGNED}": _Rewriter.access,
    rf"(?P<use>store) {_TYPE} [%@\w<\[{{-].*?{_ALIGNED}": _Rewriter.access,
    rf"call void @llvm\.mem[\w.]+\({_RANGE.format('target')}, "
    rf"(?:{_RANGE.format('source')}|i8 \S+), (?P<size>i\d+ \S+), i1 \w+\)": _Rewriter.copy,
    r"(?P<name>atomicrmw \w+|cmpxchg) (?P<arguments>.*, (?P<kind>i\d+) \S+) "
    r"monotonic.*": _Rewriter.atomic,
    r"call i32 @nvvm\.read\.ptx\.sreg\.(?P<name>\w+)\.(?P<axis>[xyz])\(\)": _Rewriter.register,
    rf'{_CALL}asm (?:sideeffect )?"(?P<text>.*)", "[^"]*"{_ARGUMENTS}': _Rewriter.assembly,
    rf'{_CALL}@"?(?P<name>[^"(]+)"?{_ARGUMENTS}': _Rewriter.call,
    r"(?P<name>fpto[su]i) (?P<real>\w+) (?P<value>\S+) to (?P<kind>i\d+)": _Rewriter.truncation,
    r"(?P<name>shl|lshr|ashr) i(?P<bits>32|64) (?P<value>\S+), (?P<count>\S+)": _Rewriter.shift,
}
_RULES = [(re.compile(f"  {_RESULT}{pattern}"), rule) for pattern, rule in _PATTERNS.items()]


def instrument(text: str, reports_exceptions: bool) -> str:
    """The result has no metadata."""
    rewriter = _Rewriter(text, reports_exceptions)
    return "\n".join(rewriter.rewrite(line) for line in text.split("\n") if line[:1] != "!")

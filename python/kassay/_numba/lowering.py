"""Adds to Numba's lowering what only it knows: source lines, indices, loops and arrays' names."""

import ctypes
from typing import Any

from llvmlite import ir as llvm
from numba.core import analysis, cgutils, debuginfo, ir, lowering, typed_passes
from numba.core.compiler_machinery import register_pass
from numba.cuda import compiler
from numba.cuda.cudadrv import nvvm
from numba.cuda.dispatcher import CUDADispatcher
from numba.cuda.target import CUDACallConv, CUDATargetContext

from .._sites import Place, is_users

_WORD = llvm.IntType(64)
_VOID = llvm.VoidType()
_GOLDEN_RATIO = 0x9E3779B97F4A7C15

# LLVM keeps debug lines through inlining. Each is a position in this list.
places: list[Place] = [Place("", 0)]
# What the source calls each shared array, by its symbol.
shared_names: dict[str, str] = {}
# Keeps each text in place, since code has its address.
_texts: dict[str, Any] = {}


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = llvm.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, f"kassay.{name}")
    return builder.call(function, arguments)


def _text(text: str) -> Any:
    kept = _texts.setdefault(text, ctypes.create_string_buffer(text.encode()))
    return _WORD(ctypes.addressof(kept))


def _name_of(variable: Any) -> str | None:
    name = variable.unversioned_name
    return name if name.isidentifier() else None


def _array_in(statement: Any) -> str | None:
    """The name of the array that a statement indexes, or that it gives to an atomic."""
    if isinstance(statement, ir.SetItem | ir.StaticSetItem):
        return _name_of(statement.target)
    value = getattr(statement, "value", None)
    if isinstance(value, ir.Expr) and value.op in ("getitem", "static_getitem"):
        return _name_of(value.value)
    if isinstance(value, ir.Expr) and value.op == "call" and value.args:
        return _name_of(value.args[0])
    return None


def _start_line_table(module: Any) -> Any:
    """Gives the scope of a function's lines."""
    file = module.add_debug_info("DIFile", {"filename": "places", "directory": ""})
    unit_fields = {
        "language": llvm.DIToken("DW_LANG_Python"),
        "file": file,
        "emissionKind": llvm.DIToken("LineTablesOnly"),
    }
    unit = module.add_debug_info("DICompileUnit", unit_fields, is_distinct=True)
    module.add_named_metadata("llvm.dbg.cu", unit)
    integer = llvm.IntType(32)
    module.add_named_metadata("llvm.module.flags", [integer(2), "Debug Info Version", integer(3)])
    kind = module.add_debug_info("DISubroutineType", {"types": module.add_metadata([])})
    fields = {"name": "f", "file": file, "type": kind, "unit": unit, "isDefinition": True}
    return module.add_debug_info("DISubprogram", fields, is_distinct=True)


class _LoopContexts:
    """Keeps a hash of the pass that each open loop is in, as emulated/loops.hpp does for C++."""

    def __init__(self, builder: Any, blocks: Any) -> None:
        self.builder = builder
        loops = analysis.compute_cfg_from_blocks(blocks).loops().values()
        self.loops = sorted(loops, key=lambda loop: -len(loop.body))
        self.passes = {loop.header: cgutils.alloca_once(builder, _WORD) for loop in self.loops}
        if self.loops:
            self.outside = _call(builder, "loop_context", _WORD)
            # Zero unless the emulator is counting, or no spin would ever be seen to repeat.
            self.step = _call(builder, "loop_step", _WORD)

    def enter(self, label: int) -> None:
        builder = self.builder
        for loop in self.loops:
            count = self.passes[loop.header]
            if label == loop.header:
                builder.store(builder.add(builder.load(count), self.step), count)
            elif label in loop.entries:
                builder.store(_WORD(0), count)
        if not any(label == loop.header or label in loop.exits for loop in self.loops):
            return
        context = self.outside
        for loop in self.loops:
            if label in loop.body:
                mixed = builder.mul(builder.add(context, _WORD(1)), _WORD(_GOLDEN_RATIO))
                context = builder.add(mixed, builder.load(self.passes[loop.header]))
        _call(builder, "set_loop_context", _VOID, context)


class _Lower(lowering.Lower):  # type: ignore[misc]
    def pre_lower(self) -> None:
        super().pre_lower()
        # With no lines of its own, Numba's code gets those of its caller when it is inlined.
        self.scope = None
        if is_users(self.func_ir.loc.filename):
            self.scope = _start_line_table(self.module)
            self.function.set_metadata("dbg", self.scope)
            self._mark(self.func_ir.loc)
        self.labels = {id(block): label for label, block in self.blocks.items()}
        self.loop_contexts = _LoopContexts(self.builder, self.func_ir.blocks)

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        self.loop_contexts.enter(self.labels[id(block)])

    def lower_inst(self, statement: Any) -> None:
        self._mark(statement.loc)
        self.builder.indexed_array = _array_in(statement)
        known = len(self.module.globals)
        super().lower_inst(statement)
        for symbol, value in list(self.module.globals.items())[known:]:
            if getattr(value, "addrspace", 0) == nvvm.ADDRSPACE_SHARED:
                shared_names[symbol] = _name_of(statement.target) or "shared array"

    def _mark(self, location: Any) -> None:
        if not (self.scope and location.line and is_users(location.filename)):
            return
        if (place := Place(location.filename, location.line)) != places[-1]:
            places.append(place)
        fields = {"line": len(places) - 1, "scope": self.scope}
        self.builder.debug_metadata = self.module.add_debug_info("DILocation", fields)


@register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringPass(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "kassay_lowering"
    lowering_class = _Lower


_check_index_on_cpu = cgutils.do_boundscheck
_point_to_item = cgutils.get_item_pointer


def _check_index(context: Any, builder: Any, index: Any, length: Any, axis: Any = 0) -> None:
    if not isinstance(context, CUDATargetContext):
        _check_index_on_cpu(context, builder, index, length, axis)
        return
    name = getattr(builder, "indexed_array", None)
    axis = axis if isinstance(axis, llvm.Value) else _WORD(axis or 0)
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
        array = _text(f"'{name}'" if name else "an array")
        _call(builder, "fail_index", _VOID, index, length, axis, array)


def _point_to_checked_item(
    context: Any, *arguments: Any, wraparound: bool = False, boundscheck: bool = False
) -> Any:
    """Atomics ask for Python's negative indices, but for no check."""
    boundscheck |= wraparound and isinstance(context, CUDATargetContext)
    return _point_to_item(context, *arguments, wraparound=wraparound, boundscheck=boundscheck)


_return_exception = CUDACallConv.return_user_exc


def _note_exception(
    convention: Any, builder: Any, exc: Any, exc_args: Any = None, *place: Any, **named: Any
) -> None:
    details = f" ({exc_args[0]})" if exc_args else ""
    _call(builder, "raise", _VOID, _text(getattr(exc, "__name__", "an exception") + details))
    _return_exception(convention, builder, exc, exc_args, *place, **named)


_type_call = CUDADispatcher.get_call_template


def _type_folded_call(function: Any, arguments: Any, keywords: Any) -> Any:
    """Numba's CUDA target omits this step, though its own `min` and `max` of integers need it."""
    _, folded = function._compiler.fold_argument_types(arguments, keywords)
    return _type_call(function, folded, {})


def install() -> None:
    CUDADispatcher.get_call_template = _type_folded_call
    CUDACallConv.return_user_exc = _note_exception
    compiler.NativeLowering = _LoweringPass
    CUDATargetContext.DIBuilder = debuginfo.DummyDIBuilder
    CUDATargetContext.enable_boundscheck = property(lambda _: True)
    cgutils.do_boundscheck = _check_index
    cgutils.get_item_pointer = _point_to_checked_item

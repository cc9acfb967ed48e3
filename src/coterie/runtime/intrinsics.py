"""Machine instructions that Numba has no name for: atomics, prefetching and bit counts."""

import os
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as _intrinsic

intrinsic: Any = _intrinsic  # its own annotation counts the typing context as an argument
_INT, _WORD = ir.IntType(32), ir.IntType(64)


def address(context: Any, builder: Any, signature: Any, arguments: Any, pointee: Any = _WORD) -> Any:
    """Of `array[index]`, the first two arguments, with no check. In a matrix, of the row `index`."""
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, arguments[0])
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    item = cgutils.get_item_pointer(context, builder, kind, array, [index, *[index.type(0)] * (kind.ndim - 1)])
    return builder.bitcast(item, pointee.as_pointer())


@intrinsic
def atomic_load(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(address(context, builder, signature, arguments), "acquire", 8)

    return types.int64(array, index), emit


@intrinsic
def atomic_add(_: Any, array: Any, index: Any, amount: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.atomic_rmw("add", address(context, builder, signature, arguments), arguments[2], "acq_rel")

    return types.int64(array, index, types.int64), emit


@intrinsic
def atomic_replace(_: Any, array: Any, index: Any, expected: Any, value: Any) -> Any:
    """Store `value` if the entry is still `expected`, and tell whether it was."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        entry = address(context, builder, signature, arguments)
        return builder.extract_value(builder.cmpxchg(entry, arguments[2], arguments[3], "acq_rel", "acquire"), 1)

    return types.boolean(array, index, types.int64, types.int64), emit


@intrinsic
def yield_core(_: Any) -> Any:
    """Let another thread have this core, if one waits for it."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if os.name == "posix":
            builder.call(cgutils.get_or_insert_function(builder.module, ir.FunctionType(_INT, []), "sched_yield"), [])
        return context.get_dummy_value()

    return types.none(), emit


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start fetching an entry into the cache. Any index is safe."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        entry = address(context, builder, signature, arguments, ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [entry, _INT(0), _INT(3), _INT(1)])  # for reading, into every cache, data
        return context.get_dummy_value()

    return types.none(array, index), emit


@intrinsic
def float_bits(_: Any, value: Any) -> Any:
    return types.uint64(types.float64), lambda context, builder, _, given: builder.bitcast(given[0], _WORD)


@intrinsic
def bits_float(_: Any, bits: Any) -> Any:
    return types.float64(types.uint64), lambda context, builder, _, given: builder.bitcast(given[0], ir.DoubleType())


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, _, given: builder.ctpop(given[0])


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The position of the lowest set bit of a word that is not 0."""
    return types.int64(types.uint64), lambda context, builder, _, given: builder.cttz(given[0], cgutils.true_bit)


@intrinsic
def choose(typing: Any, condition: Any, first: Any, second: Any) -> Any:
    """`first if condition else second`, for a condition that no processor can predict: it never becomes a branch."""
    kind = typing.unify_types(first, second)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return kind(types.boolean, kind, kind), emit

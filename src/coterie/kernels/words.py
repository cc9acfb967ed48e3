"""Eight bytes of text at a time. The first byte is the word's lowest; arrays need `PADDING` bytes after their end."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as _intrinsic

intrinsic: Any = _intrinsic  # its own annotation counts the typing context as an argument
PADDING = 16
_WORD = ir.IntType(64)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), kind.as_pointer())


@intrinsic
def load_word(typing: Any, text: Any, position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments, _WORD), align=1)

    return types.uint64(text, types.int64), generate


@intrinsic
def store_word(typing: Any, text: Any, position: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments, _WORD), align=1)

    return types.void(text, types.int64, types.uint64), generate


@intrinsic
def lowest_byte(typing: Any, word: Any) -> Any:
    """The position of the first byte that is not zero, or 8."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.lshr(builder.cttz(arguments[0], cgutils.false_bit), _WORD(3))

    return types.int64(types.uint64), generate


@intrinsic
def prefetch(typing: Any, array: Any, position: Any) -> Any:
    """Start fetching an entry into the cache. Any position is safe."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address, number = _address(context, builder, signature, arguments, ir.IntType(8)), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, number(0), number(3), number(1)])

    return types.void(array, types.int64), generate

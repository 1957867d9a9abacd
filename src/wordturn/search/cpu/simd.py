"""Explicit SIMD values for numba, so that the kernel reads as arithmetic.

A `Vector` is a short array held in registers, whose elements are called lanes. LLVM maps it to
whatever the processor has (SSE, AVX, NEON). Float64 arithmetic is IEEE's in the order written.
Numba's own vectoriser needs `fastmath` for a sum, which gives that order up, and it cannot turn a
comparison into a bit mask.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, register_model, type_callable

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic

FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, count: int) -> None:
        self.element, self.count = element, count
        super().__init__(name=f"Vector({element} x {count})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Vector) -> None:
        element = manager.lookup(kind.element).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.count))


def _vector_among(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, Vector)), None)


def lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """A code generator that gives `emit` its operands as vectors: a number fills every lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _vector_among(signature.return_type, *signature.args)
        operands = []
        for kind, value in zip(signature.args, values, strict=True):
            if not isinstance(kind, Vector):
                number = context.cast(builder, value, kind, vector.element)
                value = _repeat(builder, number, vector.count)
            operands.append(value)
        return emit(builder, *operands)

    return generate


def shuffle(builder: Any, vector: Any, lanes: range | list[int]) -> Any:
    chosen = ir.VectorType(cgutils.int32_t, len(lanes))(list(lanes))
    return builder.shuffle_vector(vector, vector, chosen)


def joined(builder: Any, first: Any, second: Any) -> Any:
    count = 2 * first.type.count
    lanes = ir.VectorType(cgutils.int32_t, count)(list(range(count)))
    return builder.shuffle_vector(first, second, lanes)


def _repeat(builder: Any, number: Any, count: int) -> Any:
    blank = ir.VectorType(number.type, count)(ir.Undefined)
    return shuffle(builder, builder.insert_element(blank, number, cgutils.int32_t(0)), [0] * count)


def call_llvm(builder: Any, name: str, result: Any, operands: Sequence[Any]) -> Any:
    kind = ir.FunctionType(result, [operand.type for operand in operands])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
    return builder.call(function, operands)


def _call(name: str, builder: Any, *operands: Any) -> Any:
    """Call a function of LLVM's whose result has the type of its last operand."""
    vector = operands[-1].type
    full_name = f"{name}.v{vector.count}{vector.element.intrinsic_name}"
    return call_llvm(builder, full_name, vector, operands)


def _fusible(instruction: Callable[..., Any]) -> Callable[..., Any]:
    """Let a float32 product and sum fuse into one instruction, which rounds once."""
    return lambda builder, x, y: instruction(
        builder, x, y, flags=["contract"] if x.type.element == ir.FloatType() else []
    )


def _second_if(relation: str) -> Callable[..., Any]:
    """This keeps the first operand where either is NaN."""
    return lambda builder, x, y: builder.select(builder.fcmp_ordered(relation, x, y), y, x)


for _function, _emit in [
    (operator.add, _fusible(ir.IRBuilder.fadd)),
    (operator.sub, _fusible(ir.IRBuilder.fsub)),
    (operator.mul, _fusible(ir.IRBuilder.fmul)),
    (operator.truediv, ir.IRBuilder.fdiv),
    (np.maximum, _second_if("<")),
    (np.minimum, _second_if(">")),
]:
    type_callable(_function)(lambda context: lambda x, y: _vector_among(x, y))
    for _operands in [(Vector, Vector), (Vector, types.Number), (types.Number, Vector)]:
        lower_builtin(_function, *_operands)(lanewise(_emit))

for _function, _name in {np.sqrt: "sqrt", np.exp: "exp", np.rint: "rint", np.abs: "fabs"}.items():
    type_callable(_function)(lambda context: lambda x: _vector_among(x))
    lower_builtin(_function, Vector)(lanewise(partial(_call, _name)))


def filled(element: Any, count: int) -> Callable[..., Any]:
    """Make a function that returns a vector with one number in every lane."""
    vector = Vector(element, count)
    return intrinsic(lambda _, number: (vector(number), lanewise(lambda builder, x: x)))


def loader(count: int) -> Callable[..., Any]:
    """Make a function for `matrix[row, column : column + count]`, which must be in bounds."""

    def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.load(_address(context, builder, matrix, values, count), align=1)

        return Vector(matrix.dtype, count)(matrix, types.intp, types.intp), generate

    return intrinsic(load)


def padded_loader(count: int) -> Callable[..., Any]:
    """Like `loader`, but with zeros for the lanes past the row's end, which are never read."""

    def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            address = _address(context, builder, matrix, values, count)
            shape = context.make_array(matrix)(context, builder, values[0]).shape
            left = builder.sub(builder.extract_value(shape, 1), values[2])
            left = builder.trunc(left, cgutils.int32_t)
            places = ir.VectorType(left.type, count)(list(range(count)))
            inside = builder.icmp_signed("<", places, _repeat(builder, left, count))
            zeros = ir.VectorType(context.get_value_type(matrix.dtype), count)(None)
            return _call("masked.load", builder, address, cgutils.int32_t(1), inside, zeros)

        return Vector(matrix.dtype, count)(matrix, types.intp, types.intp), generate

    return intrinsic(load)


def converter(element: Any) -> Callable[..., Any]:
    """Make a function that converts integers to floats, float32 to float64, or floats to int16."""

    def convert(_: Any, x: Any) -> Any:
        vector = Vector(element, x.count)

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            to_floats = builder.sitofp if isinstance(x.element, types.Integer) else builder.fpext
            emit = builder.fptosi if element == types.int16 else to_floats
            return emit(values[0], context.get_value_type(vector))

        return vector(x), generate

    return intrinsic(convert)


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, x: Any) -> Any:
    """Write a vector from `matrix[row, column]` on. It must be in bounds."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[3], _address(context, builder, matrix, values, x.count), align=1)

    return types.void(matrix, types.intp, types.intp, Vector(matrix.dtype, x.count)), generate


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Start to bring `matrix[row, column]` into the cache. It need not be in bounds."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.bitcast(_address(context, builder, matrix, values, 1), cgutils.voidptr_t)
        operands = [address, *map(cgutils.int32_t, (0, 3, 1))]  # A read of data, into every level.
        call_llvm(builder, "prefetch.p0", ir.VoidType(), operands)

    return types.void(matrix, types.intp, types.intp), generate


@intrinsic
def exchange(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Atomically set `array[index]`, an int8, and return what it was."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        return builder.atomic_rmw("xchg", builder.gep(data, [values[1]]), values[2], "acq_rel")

    return types.int8(array, types.intp, types.int8), generate


def _address(context: Any, builder: Any, matrix: Any, values: Any, count: int) -> Any:
    """A pointer to `count` elements at (matrix, row, column)."""
    assert matrix.layout == "C"
    array = context.make_array(matrix)(context, builder, values[0])
    first = cgutils.get_item_pointer(context, builder, matrix, array, values[1:3])
    stored = ir.VectorType(context.get_value_type(matrix.dtype), count)
    return builder.bitcast(first, stored.as_pointer())


def _comparison(relation: str) -> Callable[..., Any]:
    """Make a function that returns a bit mask of the lanes in this relation. NaN never is."""

    def emit(builder: Any, x: Any, y: Any) -> Any:
        only_avx2 = "+avx2" in FEATURES and "+avx512bw" not in FEATURES
        holds = (_compare_by_avx2 if only_avx2 else ir.IRBuilder.fcmp_ordered)(
            builder, relation, x, y
        )
        return builder.zext(builder.bitcast(holds, ir.IntType(x.type.count)), ir.IntType(64))

    return intrinsic(lambda _, x, y: (types.int64(x, y), lanewise(emit)))


def _compare_by_avx2(builder: Any, relation: str, x: Any, y: Any) -> Any:
    """Compare 32 or 64 float32 lanes. LLVM's own way to gather the bits takes twice as long."""

    def lanes(first: int, count: int) -> list[Any]:
        return [shuffle(builder, side, range(first, first + count)) for side in (x, y)]

    if x.type.count > 32:
        return joined(
            builder, *(_compare_by_avx2(builder, relation, *lanes(at, 32)) for at in (0, 32))
        )
    ints, shorts, octets = (ir.VectorType(ir.IntType(bits), 256 // bits) for bits in (32, 16, 8))
    parts = [
        builder.sext(builder.fcmp_ordered(relation, *lanes(at, 8)), ints) for at in (0, 8, 16, 24)
    ]
    pairs = [call_llvm(builder, "x86.avx2.packssdw", shorts, parts[at : at + 2]) for at in (0, 2)]
    mixed = builder.bitcast(call_llvm(builder, "x86.avx2.packsswb", octets, pairs), ints)
    in_order = builder.bitcast(shuffle(builder, mixed, [0, 4, 1, 5, 2, 6, 3, 7]), octets)
    return builder.icmp_signed("<", in_order, octets(None))


def _reduction(combine: Callable[..., Any]) -> Callable[..., Any]:
    """Make a function that combines the two halves of a vector until one lane is left."""

    def emit(builder: Any, x: Any) -> Any:
        while half := x.type.count // 2:
            x = combine(builder, *(shuffle(builder, x, range(at, at + half)) for at in (0, half)))
        return builder.extract_element(x, cgutils.int32_t(0))

    return intrinsic(lambda _, x: (x.element(x), lanewise(emit)))


at_least = _comparison(">=")
above = _comparison(">")
total = _reduction(ir.IRBuilder.fadd)
highest = _reduction(_second_if("<"))


@intrinsic
def lane(_: Any, x: Any, index: Any) -> Any:
    return x.element(x, index), lambda context, builder, _, values: builder.extract_element(*values)


@intrinsic
def count_bits(_: Any, mask: Any) -> Any:
    return mask(mask), lambda context, builder, _, values: builder.ctpop(*values)


@intrinsic
def lowest_bit(_: Any, mask: Any) -> Any:
    return mask(mask), lambda context, builder, _, values: builder.cttz(*values, cgutils.true_bit)

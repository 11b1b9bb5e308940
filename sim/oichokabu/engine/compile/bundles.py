"""How a named tuple reaches compiled code: by reference.

numba passes a tuple by value, seven words or more for each array, so a call with a plan and its
rows would have 700 arguments. Compiling those takes longer than all the loops do. A bundle leaves
the fields in memory. Only its arrays' addresses are arguments, so that they can be `restrict`.

Compiled code reads a bundle's fields by name. It cannot unpack one, but for a tuple of bundles.
"""

import struct
import zlib
from functools import cache
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.cgutils import make_anonymous_struct
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

_WORD = 8
_DATA = 4  # the word of numba's array that holds its address


class _BundleType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, fields: tuple[tuple[str, Any], ...]) -> None:
        self.fields, self.offsets, offset = dict(fields), {}, 0
        for field, kind in fields:
            self.offsets[field] = offset
            offset += _WORD * (_DATA + 1 + 2 * kind.ndim if isinstance(kind, types.Array) else 1)
        self.passed = [
            field for field, kind in fields if isinstance(kind, types.Array | _BundleType)
        ]
        super().__init__(f"{name}_{zlib.crc32(repr(fields).encode()):x}")


_bundle_type = cache(_BundleType)
_ARRAY_TYPES: dict[object, Any] = {}


class _Bundle:
    """It keeps alive all that its record points to."""

    def __init__(self, source: Any) -> None:
        self._values = [_Bundle(each) if isinstance(each, tuple) else each for each in source]
        kinds = tuple(zip(source._fields, map(_type_of, self._values), strict=True))
        self._numba_type_ = _bundle_type(type(source).__name__, kinds)
        self._record = np.frombuffer(b"".join(map(_words, self._values)), np.int64)
        self.address = self._record.ctypes.data


class _Bundles(tuple[Any, ...]):
    """A named tuple of bundles. numba would work out its type again, slowly, at every call."""

    def __init__(self, bundles: Any) -> None:
        self._numba_type_ = types.BaseTuple.from_types(list(map(_type_of, bundles)), type(bundles))


typeof_impl.register(_Bundles, lambda bundles, _: bundles._numba_type_)


def _type_of(value: Any) -> Any:
    """`numba.typeof`, which would take longer than a short run."""
    if isinstance(value, np.ndarray):
        flags = value.flags
        key = value.dtype, value.ndim, flags.c_contiguous, flags.f_contiguous, flags.writeable
        if key not in _ARRAY_TYPES:
            _ARRAY_TYPES[key] = numba.typeof(value)
        return _ARRAY_TYPES[key]
    return value._numba_type_ if isinstance(value, _Bundle | _Bundles) else numba.typeof(value)


def bundled(argument: Any) -> Any:
    """An argument as a kernel takes it. Scalars are copied, and arrays are not."""
    if not isinstance(argument, tuple):
        return argument
    if all(isinstance(each, tuple) for each in argument):
        return _Bundles(type(argument)(*map(bundled, argument)))
    return _Bundle(argument)


def _words(value: Any) -> bytes:
    """A field as it lies in a record. An array is as numba has one, with no owner."""
    if isinstance(value, np.ndarray):
        words = 0, 0, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides
        return struct.pack(f"{len(words)}q", *words)
    scalar = np.asarray(value.address if isinstance(value, _Bundle) else value)
    return scalar.tobytes().ljust(_WORD, b"\0")


@register_model(_BundleType)
class _BundleModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, bundle: _BundleType) -> None:
        passed = [
            (field, kind if isinstance(kind, _BundleType) else types.CPointer(kind.dtype))
            for field, kind in bundle.fields.items()
            if field in bundle.passed
        ]
        super().__init__(manager, bundle, [("_record", types.voidptr), *passed])


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _BundleType

    def generic_resolve(self, bundle: _BundleType, field: str) -> Any:
        return bundle.fields.get(field)


@lower_getattr_generic(_BundleType)  # type: ignore[untyped-decorator]
def _read_field(context: Any, builder: Any, bundle: _BundleType, value: Any, field: str) -> Any:
    kind, model = bundle.fields[field], context.data_model_manager[bundle]
    if isinstance(kind, _BundleType):
        return model.get(builder, value, field)
    stored = _load(context, builder, builder.extract_value(value, 0), bundle.offsets[field], kind)
    if isinstance(kind, types.Array):
        return builder.insert_value(stored, model.get(builder, value, field), _DATA)
    return stored


@unbox(_BundleType)  # type: ignore[untyped-decorator]
def _unbox(bundle: _BundleType, given: Any, python: Any) -> Any:
    address = python.pyapi.object_getattr_string(given, "address")
    record = python.pyapi.long_as_voidptr(address)
    python.pyapi.decref(address)
    return NativeValue(_from_record(python.context, python.builder, bundle, record))


def _from_record(context: Any, builder: Any, bundle: _BundleType, record: Any) -> Any:
    parts = [record]
    for field in bundle.passed:
        kind, offset = bundle.fields[field], bundle.offsets[field]
        stored = _load(
            context,
            builder,
            record,
            offset,
            kind if isinstance(kind, types.Array) else types.voidptr,
        )
        parts.append(
            builder.extract_value(stored, _DATA)
            if isinstance(kind, types.Array)
            else _from_record(context, builder, kind, stored)
        )
    return make_anonymous_struct(builder, parts)


def _load(context: Any, builder: Any, record: Any, offset: int, kind: Any) -> Any:
    place = builder.gep(record, [context.get_constant(types.intp, offset)], inbounds=True)
    pointer = builder.bitcast(place, context.get_data_type(kind).as_pointer())
    return context.unpack_value(builder, kind, pointer)

// How values cross into Python. A query runs without the GIL and returns these, and they are converted after it.
#pragma once

#include <string>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

namespace visor::python {

using Unlocked = nanobind::call_guard<nanobind::gil_scoped_release>;

// A game's bytes need not be UTF-8, nor a Python string Unicode. What is not becomes an escape, such as \xff.
struct Text {
    Text() = default;
    Text(std::string_view text) : bytes(text) {}        // NOLINT(google-explicit-constructor)
    Text(std::string text) : bytes(std::move(text)) {}  // NOLINT(google-explicit-constructor)

    std::string bytes;
};

// Becomes a NumPy array, which takes over its memory.
template <typename Number>
struct Column : std::vector<Number> {};

// Rows of integers, one after another.
struct Integers : Column<std::int64_t> {
    template <typename... Values>
    void add(Values... values) {
        (push_back(static_cast<std::int64_t>(values)), ...);
    }
};

}  // namespace visor::python

namespace nanobind::detail {

template <>
struct type_caster<visor::python::Text> {
    NB_TYPE_CASTER(visor::python::Text, const_name("str"))

    bool from_python(handle source, std::uint8_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
        const object encoded = steal(PyUnicode_AsEncodedString(source.ptr(), "utf-8", "backslashreplace"));
        if (encoded.is_valid()) value.bytes.assign(PyBytes_AsString(encoded.ptr()), PyBytes_Size(encoded.ptr()));
        PyErr_Clear();
        return encoded.is_valid();
    }
    static handle from_cpp(const Value& text, rv_policy /*policy*/, cleanup_list* /*cleanup*/) noexcept {
        return PyUnicode_DecodeUTF8(text.bytes.data(), static_cast<Py_ssize_t>(text.bytes.size()), "backslashreplace");
    }
};

template <typename Number>
struct type_caster<visor::python::Column<Number>> {
    using Array = ndarray<numpy, Number, ndim<1>>;
    NB_TYPE_CASTER(visor::python::Column<Number>, make_caster<Array>::Name)

    static handle from_cpp(Value column, rv_policy /*policy*/, cleanup_list* /*cleanup*/) {
        auto* const kept = new Value(std::move(column));
        const capsule owner(kept, [](void* pointer) noexcept { delete static_cast<Value*>(pointer); });
        return Array(kept->data(), {kept->size()}, owner).cast().release();
    }
};

template <>
struct type_caster<visor::python::Integers> : type_caster<visor::python::Column<std::int64_t>> {};

}  // namespace nanobind::detail

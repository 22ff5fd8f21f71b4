#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>

// Code that must cover every field of a struct, such as a fingerprint or a message to a worker, goes through fieldsOf,
// so that a new field cannot be forgotten.
namespace glshot {
namespace detail {

struct AnyField {
  template <typename Field>
  operator Field() const;
};

template <typename Struct, typename... Fields>
constexpr size_t countFields() {
  if constexpr (requires { Struct{Fields{}..., AnyField{}}; }) {
    return countFields<Struct, Fields..., AnyField>();
  } else {
    return sizeof...(Fields);
  }
}

}  // namespace detail

// A tuple of references to the fields of a plain struct.
template <typename Struct>
auto fieldsOf(Struct& value) {
  constexpr size_t kCount = detail::countFields<std::remove_const_t<Struct>>();
  static_assert(kCount >= 1 && kCount <= 20);
#define GLSHOT_TIE(count, ...)       \
  if constexpr (kCount == (count)) { \
    auto& [__VA_ARGS__] = value;     \
    return std::tie(__VA_ARGS__);    \
  }
  GLSHOT_TIE(1, a)
  GLSHOT_TIE(2, a, b)
  GLSHOT_TIE(3, a, b, c)
  GLSHOT_TIE(4, a, b, c, d)
  GLSHOT_TIE(5, a, b, c, d, e)
  GLSHOT_TIE(6, a, b, c, d, e, f)
  GLSHOT_TIE(7, a, b, c, d, e, f, g)
  GLSHOT_TIE(8, a, b, c, d, e, f, g, h)
  GLSHOT_TIE(9, a, b, c, d, e, f, g, h, i)
  GLSHOT_TIE(10, a, b, c, d, e, f, g, h, i, j)
  GLSHOT_TIE(11, a, b, c, d, e, f, g, h, i, j, k)
  GLSHOT_TIE(12, a, b, c, d, e, f, g, h, i, j, k, l)
  GLSHOT_TIE(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  GLSHOT_TIE(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  GLSHOT_TIE(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  GLSHOT_TIE(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  GLSHOT_TIE(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
  GLSHOT_TIE(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
  GLSHOT_TIE(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
  GLSHOT_TIE(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
#undef GLSHOT_TIE
}

}  // namespace glshot

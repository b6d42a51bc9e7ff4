#pragma once

// FLINT's C types as C++ values. Its macros leak, so only the files in this folder include this.

#ifdef LEMMACHECK_HAS_FLINT

#include <memory>

#include "lib/number/rational.hpp"

// The order matters from here on.
#include <arb_hypgeom.h>

// Before FLINT 3, Calcium's headers convert from void* as only C does.
struct AnyPointer {
  void* pointer;
  template <class T>
  operator T*() const {  // NOLINT(google-explicit-constructor)
    return static_cast<T*>(pointer);
  }
};
#define flint_malloc(...) (AnyPointer{flint_malloc(__VA_ARGS__)})
#define flint_realloc(...) (AnyPointer{flint_realloc(__VA_ARGS__)})
#include <ca.h>
#include <fmpq_poly.h>
#include <qqbar.h>

namespace lemmacheck::detail::flint {

/// Calcium's context. It is never cleared, since it must outlive every Real.
inline ca_ctx_struct* calcium() {
  static ca_ctx_struct* const context = [] {
    auto* made = new ca_ctx_struct;
    ca_ctx_init(made);
    return made;
  }();
  return context;
}

inline void init(arb_struct* x) { arb_init(x); }
inline void init(ca_struct* x) { ca_init(x, calcium()); }
inline void init(fmpq* x) { fmpq_init(x); }
inline void init(fmpq_poly_struct* x) { fmpq_poly_init(x); }
inline void init(qqbar_struct* x) { qqbar_init(x); }
inline void clear(arb_struct* x) { arb_clear(x); }
inline void clear(ca_struct* x) { ca_clear(x, calcium()); }
inline void clear(fmpq* x) { fmpq_clear(x); }
inline void clear(fmpq_poly_struct* x) { fmpq_poly_clear(x); }
inline void clear(qqbar_struct* x) { qqbar_clear(x); }

template <class T>
struct Owned {
  Owned() { init(&value); }
  Owned(const Owned&) = delete;
  ~Owned() { clear(&value); }
  operator T*() { return &value; }  // NOLINT(google-explicit-constructor)
  T value;
};

using Ball = Owned<arb_struct>;
using Exact = Owned<ca_struct>;
using Polynomial = Owned<fmpq_poly_struct>;
using Algebraic = Owned<qqbar_struct>;
using Text = std::unique_ptr<char, void (*)(void*)>;

struct Fraction : Owned<fmpq> {
  explicit Fraction(const Rational& x = 0) {
    const auto top = x.numerator().to_integer();
    const auto bottom = x.denominator().to_integer();
    if (top && bottom) {
      fmpq_set_si(*this, *top, static_cast<ulong>(*bottom));
    } else {
      fmpq_set_str(*this, x.to_string().c_str(), 10);
    }
  }
  Rational get() {
    if (!COEFF_IS_MPZ(value.num) && !COEFF_IS_MPZ(value.den)) return {value.num, value.den};
    return Rational::parse(Text(fmpq_get_str(nullptr, 10, *this), flint_free).get());
  }
};

}  // namespace lemmacheck::detail::flint

#endif

// The number type on which a potential's formula runs: several sites at once.
#pragma once

#include <array>
#include <cstring>

#include "lattice/vector_math.hpp"

namespace leapfield {

/// `Width` doubles with the arithmetic of one. The compiler's own vector type is used, and not Highway's,
/// because it can be inlined into code for any instruction set: a formula is then an ordinary template.
template <int Width>
struct Batch {
  using Lanes [[gnu::vector_size(Width * sizeof(double))]] = double;
  Lanes lanes;

  Batch(double value = 0) : lanes(value - Lanes{}) {}
  // Written out so that a Batch is never passed in a register, whose width would depend on the caller.
  Batch(const Batch& other) : lanes(other.lanes) {}
  Batch& operator=(const Batch&) = default;

  static Batch load(const double* from) {
    Batch batch;
    std::memcpy(&batch.lanes, from, sizeof(Lanes));
    return batch;
  }
  void store(double* to) const { std::memcpy(to, &lanes, sizeof(Lanes)); }

  friend Batch operator+(Batch a, const Batch& b) { return a.lanes += b.lanes, a; }
  friend Batch operator-(Batch a, const Batch& b) { return a.lanes -= b.lanes, a; }
  friend Batch operator*(Batch a, const Batch& b) { return a.lanes *= b.lanes, a; }
  friend Batch operator/(Batch a, const Batch& b) { return a.lanes /= b.lanes, a; }
  friend Batch operator-(Batch a) { return a.lanes = -a.lanes, a; }

  friend Batch sin(const Batch& x) { return x.mapped(Elementary::sin); }
  friend Batch cos(const Batch& x) { return x.mapped(Elementary::cos); }
  friend Batch exp(const Batch& x) { return x.mapped(Elementary::exp); }
  friend Batch log(const Batch& x) { return x.mapped(Elementary::log); }
  friend Batch sqrt(const Batch& x) { return x.mapped(Elementary::sqrt); }

 private:
  Batch mapped(Elementary function) const {
    std::array<double, Width> values;
    store(values.data());
    return load(applied(function, values).data());
  }

  // Declared free of side effects, so that a value which only a derivative was wanted of is never computed.
  [[gnu::pure, gnu::noinline]] static std::array<double, Width> applied(
      Elementary function, const std::array<double, Width>& arguments) {
    // Not a copy of the arguments: made in narrow pieces here, it would stall the wide load that follows.
    std::array<double, Width> values;
    apply(function, arguments.data(), values.data(), Width);
    return values;
  }
};

}  // namespace leapfield

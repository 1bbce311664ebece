// The number type on which a potential's formula runs: several sites at once.
#pragma once

#include <array>
#include <cstring>
#include <utility>

#include "lattice/vector_math.hpp"

namespace leapfield {

/// `Depth` vectors of `Width` doubles, with the arithmetic of one. The compiler's own vector type is used,
/// and not Highway's, because it can be inlined into code for any instruction set: a formula is then an
/// ordinary template.
template <int Width, int Depth>
struct Batch {
  static constexpr int kSites = Width * Depth;
  using Lanes [[gnu::vector_size(Width * sizeof(double))]] = double;
  Lanes lanes[Depth];

  Batch(double value = 0) : Batch(value, std::make_index_sequence<Width>()) {}
  // Written out so that a Batch is never passed in a register, whose width would depend on the caller.
  Batch(const Batch& other) { copy(other); }
  Batch& operator=(const Batch& other) {
    if (this != &other) copy(other);
    return *this;
  }

  static Batch load(const double* from) {
    Batch batch;
    return batch.each([&](Index i) { std::memcpy(&batch.lanes[i], from + i * Width, sizeof(Lanes)); });
  }
  void store(double* to) const {
    for (Index i = 0; i < Depth; ++i) std::memcpy(to + i * Width, &lanes[i], sizeof(Lanes));
  }

  friend Batch operator+(Batch a, const Batch& b) {
    return a.each([&](int i) { a.lanes[i] += b.lanes[i]; });
  }
  friend Batch operator-(Batch a, const Batch& b) {
    return a.each([&](int i) { a.lanes[i] -= b.lanes[i]; });
  }
  friend Batch operator*(Batch a, const Batch& b) {
    return a.each([&](int i) { a.lanes[i] *= b.lanes[i]; });
  }
  friend Batch operator/(Batch a, const Batch& b) {
    return a.each([&](int i) { a.lanes[i] /= b.lanes[i]; });
  }
  friend Batch operator-(Batch a) {
    return a.each([&](int i) { a.lanes[i] = -a.lanes[i]; });
  }

  friend Batch sin(const Batch& x) { return x.mapped(Elementary::sin); }
  friend Batch cos(const Batch& x) { return x.mapped(Elementary::cos); }
  friend Batch exp(const Batch& x) { return x.mapped(Elementary::exp); }
  friend Batch log(const Batch& x) { return x.mapped(Elementary::log); }
  friend Batch sqrt(const Batch& x) { return x.mapped(Elementary::sqrt); }

 private:
  // By a shuffle, since g++ would fill a vector that is wider than this function's own lane by lane.
  template <std::size_t... kLane>
  Batch(double value, std::index_sequence<kLane...> /*lanes*/) {
    const Lanes first{value};
    each([&](int i) { lanes[i] = __builtin_shufflevector(first, first, (0 * kLane)...); });
  }

  template <class Work>
  Batch& each(const Work& work) {
#pragma GCC unroll 4
    for (int i = 0; i < Depth; ++i) work(i);
    return *this;
  }

  void copy(const Batch& other) {
    each([&](int i) { lanes[i] = other.lanes[i]; });
  }

  Batch mapped(Elementary function) const {
    alignas(Lanes) std::array<double, kSites> values;
    store(values.data());
    return load(applied(function, values).data());
  }

  // Declared free of side effects, so that a value which only a derivative was wanted of is never computed.
  [[gnu::pure, gnu::noinline]] static std::array<double, kSites> applied(
      Elementary function, const std::array<double, kSites>& arguments) {
    // Not a copy of the arguments: made in narrow pieces here, it would stall the wide load that follows.
    std::array<double, kSites> values;
    apply(function, arguments.data(), values.data(), kSites);
    return values;
  }
};

}  // namespace leapfield

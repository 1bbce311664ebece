// Turns a formula for V into a Potential, with its derivatives, for every instruction set.
#pragma once

#include <memory>
#include <utility>

#include "actions/action.hpp"
#include "actions/formula/functions.hpp"

namespace leapfield {

/// What a formula takes.
enum class Argument {
  square,      ///< φ², summed over any number of components
  quartic,     ///< the same, for a V that is a polynomial of second degree in φ²
  even_field,  ///< a one-component φ, with V(−φ) = V(φ)
  field,       ///< a one-component φ
};

namespace detail {

template <Argument kArgument, class Formula>
class VectorisedPotential final : public Potential {
 public:
  explicit VectorisedPotential(Formula formula) : formula_(std::move(formula)) {}

  bool is_radial() const override { return kRadial; }
  bool is_even() const override { return kArgument != Argument::field; }
  std::optional<LinearSlope> linear_slope() const override {
    if constexpr (kArgument == Argument::quartic) {
      const Dual<double> slope = derivative<1>(Dual<double>(0, 1), 1);
      return LinearSlope{slope.value, slope.slope};
    }
    return std::nullopt;
  }
  void values(Sites phi, double* out) const override { dispatch<0>(phi, out); }
  void slopes(Sites phi, double* out) const override { dispatch<1>(phi, out); }
  void curvatures(Sites phi, double* out) const override { dispatch<2>(phi, out); }

 private:
  static constexpr bool kRadial = kArgument == Argument::square || kArgument == Argument::quartic;

  /// With V = U(s) and s = φ²: ∂V/∂φ_a = 2U′ φ_a, and ∂²V/∂φ_a² averages to 2U′ + 4sU″/N.
  template <int kOrder, class Real>
  Real derivative(const Real& x, int components) const {
    [[maybe_unused]] const Dual<Real> varied(x, Real(1.0));
    if constexpr (kOrder == 0) {
      return formula_(x);
    } else if constexpr (kOrder == 1) {
      return formula_(varied).slope * (kRadial ? 2.0 : 1.0);
    } else {
      const Dual<Real> first = formula_(Dual<Dual<Real>>(varied, Dual<Real>(1.0))).slope;
      return kRadial ? first.value * 2.0 + x * first.slope * (4.0 / components) : first.slope;
    }
  }

  template <int kOrder, class Real>
  [[gnu::always_inline]] void sweep(Sites phi, Range sites, int components, double* __restrict out) const {
    for (Index i = sites.begin; i < sites.end; i += Real::kSites) {
      Real x = Real::load(phi.data + i);
      if constexpr (kRadial) x = x * x;
      for (int a = 1; kRadial && a < components; ++a) {
        const Real other = Real::load(phi.data + a * phi.stride + i);
        x = x + other * other;
      }
      derivative<kOrder>(x, components).store(out + i);
    }
  }

  /// Four vectors at once share the cost of a formula's loops and calls. Curvatures are seldom wanted.
  template <int kOrder, int kWidth>
  [[gnu::always_inline]] void loop(Sites phi, double* __restrict out) const {
    Index done = 0;
    if constexpr (kOrder < 2) {
      using Deep = Batch<kWidth, 4>;
      done = phi.count - phi.count % Deep::kSites;
      sweep<kOrder, Deep>(phi, {0, done}, phi.components, out);
    }
    sweep<kOrder, Batch<kWidth, 1>>(phi, {done, phi.count}, phi.components, out);
  }

#ifdef __x86_64__
  template <int kOrder>
  [[gnu::flatten, gnu::target("avx512f,fma")]] void loop_of_8(Sites phi, double* __restrict out) const {
    loop<kOrder, 8>(phi, out);
  }
  template <int kOrder>
  [[gnu::flatten, gnu::target("avx2,fma")]] void loop_of_4(Sites phi, double* __restrict out) const {
    loop<kOrder, 4>(phi, out);
  }
#endif

  template <int kOrder>
  [[gnu::flatten]] void dispatch(Sites phi, double* __restrict out) const {
#ifdef __x86_64__
    const int width = vector_width();
    if (width == 8) return loop_of_8<kOrder>(phi, out);
    if (width == 4) return loop_of_4<kOrder>(phi, out);
#endif
    loop<kOrder, 2>(phi, out);
  }

  Formula formula_;
};

}  // namespace detail

/// `formula(x)` gives V for any number type, using + − * /, pow, sqrt, exp, log, sin, cos, sinh and cosh.
template <Argument kArgument, class Formula>
std::shared_ptr<const Potential> vectorise(Formula formula) {
  return std::make_shared<detail::VectorisedPotential<kArgument, Formula>>(std::move(formula));
}

}  // namespace leapfield

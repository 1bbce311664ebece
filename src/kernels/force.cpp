#include "kernels/force.hpp"

#include "lattice/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/force.cpp"
#include <hwy/foreach_target.h>

#include "kernels/stencil-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

/// weight ∂V/∂φ + diagonal φ + constant, for any potential. Its slopes are found for
/// the whole chunk beforehand, and serve all components.
class TabulatedTerm {
 public:
  TabulatedTerm(const Force& force, const Chunk& chunk, const Field& phi)
      : begin_(chunk.sites.begin), radial_(force.potential->is_radial()) {
    force.potential->slopes(phi.sites(chunk.sites), slopes_);
  }

  HWY_INLINE auto weighted(double weight, double diagonal, double constant) const {
    const double* slopes = slopes_;
    const Index begin = begin_;
    const double by_phi = radial_ ? weight : 0;
    return [=](Vector phi, Index site) HWY_ATTR __attribute__((always_inline)) {
      const Vector slope = load(slopes + (site - begin));
      return hn::MulAdd(hn::MulAdd(slope, broadcast(by_phi), broadcast(diagonal)), phi,
                        hn::MulAdd(slope, broadcast(weight - by_phi), broadcast(constant)));
    };
  }

 private:
  Index begin_;
  bool radial_;
  HWY_ALIGN double slopes_[kChunkSites + kCacheLine / sizeof(double)];
};

/// The same for one component of φ⁴ theory, or for no potential at all.
struct CubicTerm {
  Potential::LinearSlope slope;

  HWY_INLINE auto weighted(double weight, double diagonal, double constant) const {
    const double linear = weight * slope.constant + diagonal;
    const double cubic = weight * slope.factor;
    return [=](Vector phi, Index /*site*/) HWY_ATTR __attribute__((always_inline)) {
      return hn::MulAdd(hn::MulAdd(phi * phi, broadcast(cubic), broadcast(linear)), phi, broadcast(constant));
    };
  }
};

/// Calls `use` with the term that suits the force.
template <class Use>
HWY_INLINE void with_term(const Force& force, const Chunk& chunk, const Field& phi, const Use& use) {
  const auto slope = force.potential == nullptr ? Potential::LinearSlope{0, 0}
                     : phi.components() == 1    ? force.potential->linear_slope()
                                                : std::nullopt;
  slope ? use(CubicTerm{*slope}) : use(TabulatedTerm(force, chunk, phi));
}

template <class Real>
HWY_INLINE void evaluate_locally(const Force& force, const Chunk& chunk, const Field& phi, Real* out) {
  with_term(force, chunk, phi, [&](const auto& term) HWY_ATTR {
    const Index begin = chunk.sites.begin;
    for (int a = 0; a < phi.components(); ++a) {
      const auto on_site = term.weighted(1, force.shift, a == 0 ? -force.source : 0);
      const double* from = phi.data(a) + begin;
      Real* to = out + a * phi.stride() + begin;
      for_each_vector(chunk.sites.size(), [&](Index i, Index count) HWY_ATTR __attribute__((always_inline)) {
        store(on_site(load(from + i), begin + i), to + i, count);
      });
    }
  });
}

template <class Real>
HWY_INLINE void combine(const Force& force, const Chunk& chunk, Weights weights, const Field& phi,
                        const Field& other, Real* out) {
  with_term(force, chunk, phi, [&](const auto& term) HWY_ATTR {
    const int dimensions = phi.geometry().dimensions();
    const Vector hopping = broadcast(weights.force * force.kinetic);
    const Vector other_weight = broadcast(weights.other);
    const double diagonal = weights.phi + weights.force * (force.shift + 2 * dimensions * force.kinetic);
    for (int a = 0; a < phi.components(); ++a) {
      const auto on_site = term.weighted(weights.force, diagonal, a == 0 ? -weights.force * force.source : 0);
      const double* added = other.data(a);
      Real* to = out + a * phi.stride();
      walk(chunk, dimensions, phi.data(a),
           [&]<int kDimensions>(const Stencil<kDimensions>& at) HWY_ATTR __attribute__((always_inline)) {
             if constexpr (kDimensions > 2) prefetch_next_chunk(added + at.site);
             const Vector local =
                 hn::MulAdd(other_weight, load(added + at.site), on_site(at.centre, at.site));
             store(hn::NegMulAdd(hopping, at.neighbour_sum(), local), to + at.site, at.count);
           });
    }
  });
}

HWY_NOINLINE void combine_doubles(const Force& force, const Chunk& chunk, Weights weights, const Field& phi,
                                  const Field& other, double* out) {
  combine(force, chunk, weights, phi, other, out);
}

void evaluate_doubles(const Force& force, const Chunk& chunk, const Field& phi, double* out) {
  if (force.is_local()) return evaluate_locally(force, chunk, phi, out);
  combine_doubles(force, chunk, {.phi = 0, .other = 0, .force = 1}, phi, phi, out);
}

void evaluate_floats(const Force& force, const Chunk& chunk, const Field& phi, float* out) {
  if (force.is_local()) return evaluate_locally(force, chunk, phi, out);
  combine(force, chunk, {.phi = 0, .other = 0, .force = 1}, phi, phi, out);
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {

HWY_EXPORT(combine_doubles);
HWY_EXPORT(evaluate_doubles);
HWY_EXPORT(evaluate_floats);

void evaluate(const Force& force, const Chunk& chunk, const Field& phi, double* out) {
  HWY_DYNAMIC_DISPATCH(evaluate_doubles)(force, chunk, phi, out);
}
void evaluate(const Force& force, const Chunk& chunk, const Field& phi, float* out) {
  HWY_DYNAMIC_DISPATCH(evaluate_floats)(force, chunk, phi, out);
}
void combine_with(const Force& force, const Chunk& chunk, Weights weights, const Field& phi,
                  const Field& other, Field& out) {
  HWY_DYNAMIC_DISPATCH(combine_doubles)(force, chunk, weights, phi, other, out.data());
}

}  // namespace leapfield
#endif

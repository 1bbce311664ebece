#include "kernels/force.hpp"

#include <algorithm>

#include "lattice/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/force.cpp"
#include <hwy/foreach_target.h>

#include "kernels/stencil-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

/// The potential's slopes on a chunk, which serve all components.
struct Slopes {
  Slopes(const Force& force, const Chunk& chunk, const Field& phi) {
    if (force.potential == nullptr) {
      std::fill_n(values, chunk.sites.size(), 0.0);
    } else {
      force.potential->slopes(phi.sites(chunk.sites), values);
    }
  }
  HWY_ALIGN double values[kChunkSites + kCacheLine / sizeof(double)];
};

/// The part of `weight` F + `extra` φ that needs no neighbours, for one component.
struct OnSite {
  HWY_INLINE OnSite(const Force& force, int component, double weight, double extra) {
    const bool radial = force.potential != nullptr && force.potential->is_radial();
    diagonal = broadcast(weight * force.shift + extra);
    slope_by_phi = broadcast(radial ? weight : 0);
    slope_alone = broadcast(radial ? 0 : weight);
    constant = broadcast(component == 0 ? -weight * force.source : 0);
  }
  HWY_INLINE Vector operator()(Vector phi, Vector slope) const {
    return hn::MulAdd(hn::MulAdd(slope, slope_by_phi, diagonal), phi,
                      hn::MulAdd(slope, slope_alone, constant));
  }
  Vector diagonal, slope_by_phi, slope_alone, constant;
};

template <class Real>
HWY_INLINE void evaluate_locally(const Force& force, const Chunk& chunk, const Field& phi, Real* out) {
  const Slopes slopes(force, chunk, phi);
  for (int a = 0; a < phi.components(); ++a) {
    const OnSite on_site(force, a, 1, 0);
    const double* from = phi.data(a) + chunk.sites.begin;
    Real* to = out + a * phi.stride() + chunk.sites.begin;
    for_each_vector(chunk.sites.size(), [&](Index i, Index count) HWY_ATTR __attribute__((always_inline)) {
      store(on_site(load(from + i), load(slopes.values + i)), to + i, count);
    });
  }
}

template <class Real>
HWY_INLINE void combine(const Force& force, const Chunk& chunk, Weights weights, const Field& phi,
                        const Field& other, Real* out) {
  const Slopes slopes(force, chunk, phi);
  const int dimensions = phi.geometry().dimensions();
  const Index begin = chunk.sites.begin;
  for (int a = 0; a < phi.components(); ++a) {
    const OnSite on_site(force, a, weights.force, weights.phi);
    const Vector hopping = broadcast(weights.force * force.kinetic);
    const Vector links = broadcast(2.0 * dimensions);
    const Vector other_weight = broadcast(weights.other);
    const double* added = other.data(a);
    Real* to = out + a * phi.stride();
    walk(chunk, dimensions, phi.data(a), [&](const auto& at) HWY_ATTR __attribute__((always_inline)) {
      const Vector local = hn::MulAdd(other_weight, load(added + at.site),
                                      on_site(at.centre, load(slopes.values + (at.site - begin))));
      store(hn::MulAdd(hopping, hn::MulSub(links, at.centre, at.neighbour_sum()), local), to + at.site,
            at.count);
    });
  }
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

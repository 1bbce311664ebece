#include "kernels/moves.hpp"

#include "lattice/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/moves.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

template <class Real>
HWY_INLINE void move_by(const Move& move, const Real* y, const double* from, double* to, double* velocity,
                        Index size) {
  const Vector kick = broadcast(move.kick);
  const Vector diagonal = broadcast(move.diagonal);
  const Vector phi_velocity = broadcast(move.phi_velocity);
  const Vector velocity_phi = broadcast(move.velocity_phi);
  const Vector phi_shift = broadcast(move.phi_shift + move.phi_velocity * move.kick_shift);
  const Vector velocity_shift = broadcast(move.velocity_shift + move.diagonal * move.kick_shift);
  for_each_vector(size, [&](Index i, Index count) HWY_ATTR __attribute__((always_inline)) {
    const Vector phi = load(from + i);
    const Vector v = hn::MulAdd(kick, load(y + i), load(velocity + i));
    store(hn::MulAdd(diagonal, phi, hn::MulAdd(phi_velocity, v, phi_shift)), to + i, count);
    store(hn::MulAdd(diagonal, v, hn::MulAdd(velocity_phi, phi, velocity_shift)), velocity + i, count);
  });
}

template <class Real>
HWY_INLINE void add(double weight, const Real* y, double shift, double* target, Index size) {
  for_each_vector(size, [&](Index i, Index count) HWY_ATTR __attribute__((always_inline)) {
    store(load(target + i) + hn::MulAdd(broadcast(weight), load(y + i), broadcast(shift)), target + i, count);
  });
}

void move_by_doubles(const Move& move, const double* y, const double* from, double* to, double* velocity,
                     Index size) {
  move_by(move, y, from, to, velocity, size);
}
void move_by_floats(const Move& move, const float* y, const double* from, double* to, double* velocity,
                    Index size) {
  move_by(move, y, from, to, velocity, size);
}
void add_doubles(double weight, const double* y, double shift, double* target, Index size) {
  add(weight, y, shift, target, size);
}
void add_floats(double weight, const float* y, double shift, double* target, Index size) {
  add(weight, y, shift, target, size);
}

void multiply(double factor, double* values, Index size) {
  for_each_vector(size, [&](Index i, Index count)
                            HWY_ATTR { store(broadcast(factor) * load(values + i), values + i, count); });
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {

HWY_EXPORT(move_by_doubles);
HWY_EXPORT(move_by_floats);
HWY_EXPORT(add_doubles);
HWY_EXPORT(add_floats);
HWY_EXPORT(multiply);

void kick_and_drift(const Move& move, const double* y, const double* from, double* to, double* velocity,
                    Index count) {
  HWY_DYNAMIC_DISPATCH(move_by_doubles)(move, y, from, to, velocity, count);
}
void kick_and_drift(const Move& move, const float* y, const double* from, double* to, double* velocity,
                    Index count) {
  HWY_DYNAMIC_DISPATCH(move_by_floats)(move, y, from, to, velocity, count);
}
void add_scaled(double weight, const double* y, double shift, double* target, Index count) {
  HWY_DYNAMIC_DISPATCH(add_doubles)(weight, y, shift, target, count);
}
void add_scaled(double weight, const float* y, double shift, double* target, Index count) {
  HWY_DYNAMIC_DISPATCH(add_floats)(weight, y, shift, target, count);
}
void rescale(double factor, double* values, Index count) {
  HWY_DYNAMIC_DISPATCH(multiply)(factor, values, count);
}

}  // namespace leapfield
#endif

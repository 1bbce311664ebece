#include "sampler/local/site_batch.hpp"

#include "lattice/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/local/site_batch.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "sampler/local/trials-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

/// `mean` plus one of 256 values, symmetric about zero, between −width and width.
HWY_INLINE Vector noisy(double mean, double width, const std::uint8_t* bytes) {
  const auto whole = hn::PromoteTo(hn::Rebind<std::int32_t, Doubles>(),
                                   hn::LoadU(hn::Rebind<std::uint8_t, Doubles>(), bytes));
  return hn::MulAdd(hn::PromoteTo(Doubles(), whole), broadcast(width / 128),
                    broadcast(mean - 127.5 / 128 * width));
}

/// Sums `term(entry)` over the components of the vector of sites from `i` on.
template <class Term>
HWY_INLINE Vector over_components(Index i, Index components, Index stride, const Term& term) {
  Vector sum = term(i);
  for (Index a = 1; a < components; ++a) sum += term(i + a * stride);
  return sum;
}

/// φ′ = 2c + sign φ + noise.
template <bool kSingle>
void move_about_point(SiteBatch& batch, const SweepShape shape, double sign) {
  const Index components = kSingle ? 1 : batch.components;
  const Index stride = batch.stride;
  const Vector stiffness = broadcast(batch.stiffness);
  const double* present = batch.present.data();
  const double* pull = batch.pull.data();
  const std::uint8_t* noise = batch.noise.data();
  double* proposed = batch.proposed.data();
  double* cost = batch.cost.data();
  for (Index i = 0, count = batch.count; i < count; i += kLanes) {
    const Vector pull2 = over_components(
        i, components, stride, [&](Index at) HWY_ATTR { return load(pull + at) * load(pull + at); });
    const Vector gain =
        broadcast(2 * shape.slope) / hn::MulAdd(broadcast(shape.saturation), pull2, broadcast(1));
    const Vector change = over_components(i, components, stride, [&](Index at) HWY_ATTR {
      const Vector before = load(present + at);
      const Vector shift = noisy(at == i ? 2 * shape.offset : 0, shape.noise, noise + at);
      const Vector pulled = load(pull + at);
      const Vector after = hn::MulAdd(gain, pulled, hn::MulAdd(broadcast(sign), before, shift));
      store(after, proposed + at, kLanes);
      return (after - before) * hn::MulSub(stiffness, after + before, pulled);
    });
    store(change, cost + i, kLanes);
  }
}

template <bool kSingle>
void mirror_in_shell(SiteBatch& batch, const SweepShape shape) {
  const Index components = kSingle ? 1 : batch.components;
  const Index stride = batch.stride;
  const Vector zero = broadcast(0);
  const Vector stiffness = broadcast(batch.stiffness);
  double* present = batch.present.data();
  const double* pull = batch.pull.data();
  const std::uint8_t* noise = batch.noise.data();
  double* proposed = batch.proposed.data();
  double* cost = batch.cost.data();
  for (Index i = 0, count = batch.count; i < count; i += kLanes) {
    const auto dot = [&](const double* u, const double* v) HWY_ATTR {
      return over_components(i, components, stride,
                             [&](Index at) HWY_ATTR { return load(u + at) * load(v + at); });
    };
    const Vector overlap = dot(present, pull);
    const Vector before = kSingle ? hn::Abs(load(present + i)) : hn::Sqrt(dot(present, present));
    const Vector inverse = broadcast(1) / before;
    const Vector along =
        kSingle ? hn::Xor(load(pull + i), hn::Xor(before, load(present + i))) : overlap * inverse;
    const Vector after = hn::MulAdd(broadcast(2 * shape.slope), along,
                                    noisy(2 * shape.radius, shape.noise, noise + i) - before);
    const auto possible = hn::And(after > zero, before > zero);
    Vector change = (after - before) * hn::MulSub(stiffness, after + before, along);
    if constexpr (kSingle) {
      store(hn::CopySign(after, load(present + i)), proposed + i, kLanes);
    } else {
      const Vector stretch = hn::IfThenElse(possible, after * inverse, broadcast(1));
      change =
          hn::NegMulAdd(broadcast(static_cast<double>(components - 1)), hn::Log(Doubles(), stretch), change);
      const Vector pull2 = dot(pull, pull);
      const Vector gain = hn::IfThenElseZero(pull2 > zero, (overlap + overlap) / pull2);
      for (Index at = i; at < components * stride; at += stride) {
        const Vector mirrored = hn::MulSub(gain, load(pull + at), load(present + at));
        store(mirrored, present + at, kLanes);
        store(mirrored * stretch, proposed + at, kLanes);
      }
    }
    store(hn::IfThenElse(possible, change, hn::Inf(Doubles())), cost + i, kLanes);
  }
}

void propose(SiteBatch& batch, const SweepShape& shape) {
  const bool single = batch.components == 1;
  if (shape.radius == 0) return (single ? move_about_point<true> : move_about_point<false>)(batch, shape, -1);
  (single ? mirror_in_shell<true> : mirror_in_shell<false>)(batch, shape);
}

void propose_step(SiteBatch& batch, double width) { move_about_point<false>(batch, {.noise = width}, 1); }

HWY_NOINLINE bool passes(const SiteBatch& batch, const Trials& trials, std::span<const Range> numbers,
                         Index i) {
  Index place = i;
  for (const Range& run : numbers) {
    if (place < run.size())
      return trials.passes(run.begin + place, batch.leading_bits[i], batch.total_cost(i));
    place -= run.size();
  }
  return false;
}

Index decide(SiteBatch& batch, const Trials& trials, std::span<const Range> numbers) {
  const double* cost = batch.cost.data();
  const double* before = batch.potential_before.data();
  const double* after = batch.potential_after.data();
  const double* present = batch.present.data();
  double* proposed = batch.proposed.data();
  const std::uint16_t* leading = batch.leading_bits.data();
  const Index stride = batch.stride;
  const Index entries = batch.components * stride;
  const auto total = [&](Index i) HWY_ATTR {
    return hn::DemoteTo(Floats(), load(cost + i) + (load(after + i) - load(before + i)));
  };
  Index accepted = 0;
  for (Index at = 0, count = batch.count; at < count; at += kWordSites) {
    const auto estimate = [&](Index i) HWY_ATTR {
      return hn::Combine(Singles(), total(at + i + kLanes), total(at + i));
    };
    const Word passed = first_bits(count - at) & try_word(leading + at, estimate, [&](Index i) {
                          return passes(batch, trials, numbers, at + i);
                        });
    accepted += static_cast<Index>(hwy::PopCount(passed));
    for (Index first = at; first < entries; first += stride) {
      HWY_UNROLL(8)
      for (Index i = 0; i < kWordSites; i += kLanes) {
        const auto moves = to_mask(Doubles(), passed >> i);
        store(hn::IfThenElse(moves, load(proposed + first + i), load(present + first + i)),
              proposed + first + i, kLanes);
      }
    }
  }
  return accepted;
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {
namespace {

HWY_EXPORT(propose);
HWY_EXPORT(propose_step);
HWY_EXPORT(decide);

}  // namespace

SiteBatch::SiteBatch(const Action& action, int dimensions, Index capacity)
    : potential(action.potential.get()),
      components(action.components),
      kinetic(action.kinetic),
      source(action.source),
      stiffness(action.kinetic * dimensions),
      stride(round_up(capacity, kWordSites) + kCacheLine / sizeof(double)),
      present(components * stride),
      pull(components * stride),
      proposed(components * stride),
      noise(components * stride),
      cost(stride),
      potential_before(stride),
      potential_after(stride),
      leading_bits(stride) {}

void SiteBatch::propose(const SweepShape& shape) {
  HWY_DYNAMIC_DISPATCH(propose)(*this, shape);
  evaluate_potential();
}

void SiteBatch::propose_step(double noise_width) {
  HWY_DYNAMIC_DISPATCH(propose_step)(*this, noise_width);
  evaluate_potential();
}

void SiteBatch::evaluate_potential() {
  potential->values(sites(present), potential_before.data());
  potential->values(sites(proposed), potential_after.data());
}

Index SiteBatch::decide(const Trials& trials, std::span<const Range> numbers) {
  Index at = 0;
  for (const Range& run : numbers) {
    trials.leading_bits(run.begin, std::span(leading_bits.data() + at, run.size()));
    at += run.size();
  }
  return HWY_DYNAMIC_DISPATCH(decide)(*this, trials, numbers);
}

}  // namespace leapfield
#endif

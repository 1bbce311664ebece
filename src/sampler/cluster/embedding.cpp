#include "sampler/cluster/embedding.hpp"

#include <cstring>
#include <numeric>

#include "lattice/halo.hpp"
#include "lattice/simd.hpp"
#include "lattice/threads.hpp"
#include "sampler/local/trials.hpp"

#ifndef LEAPFIELD_EMBEDDING_TYPES
#define LEAPFIELD_EMBEDDING_TYPES
namespace leapfield {
namespace {

constexpr Index kPieceSites = 2048;
constexpr int kGhost = -1;

/// The bonds along one axis, or to the ghost. One is missing with probability exp(−coupling s s′), where the
/// ghost has s′ = 1.
struct BondSeries {
  const Field& phi;
  std::span<const double> direction;
  int axis;
  double coupling;
  Trials trials;

  double spin(Index site) const {
    double sum = 0;
    for (int a = 0; a < phi.components(); ++a) sum += direction[a] * phi.data(a)[site];
    return sum;
  }

  [[gnu::noinline]] bool is_missing(Index site, std::uint16_t leading) const {
    const Geometry& geometry = phi.geometry();
    if (site >= geometry.block().volume) return true;
    const double other = axis == kGhost ? 1 : spin(geometry.neighbour(site, axis, -1));
    return trials.passes(geometry.block().global_site(site), leading, coupling * spin(site) * other);
  }
};

/// The spins behind `sites` along `axis`: in place if they are consecutive there, or else in `buffer`.
const float* spins_behind(const Geometry& geometry, const float* spins, Range sites, int axis,
                          float* buffer) {
  const Block& block = geometry.block();
  const Index stride = block.stride[axis];
  const Index period = stride * block.extent[axis];
  Index layer = sites.begin - sites.begin % period;
  if (sites.begin >= layer + stride && sites.end <= layer + period) return spins + sites.begin - stride;
  const auto copy = [&](Index begin, Index end, Index shift) {
    begin = std::max(begin, sites.begin);
    end = std::min(end, sites.end);
    if (begin < end) std::memcpy(buffer + (begin - sites.begin), spins + (begin + shift), (end - begin) * 4);
  };
  copy(stride, sites.end, -stride);
  if (layer + stride <= sites.begin) layer += period;
  Index beyond = geometry.neighbour(layer, axis, -1);
  const Index step = block.is_cut(axis) ? stride : period;
  for (; layer < sites.end; layer += period, beyond += step) {
    if (stride == 1) {
      buffer[layer - sites.begin] = spins[beyond];
    } else {
      copy(layer, layer + stride, beyond - layer);
    }
  }
  return buffer;
}

}  // namespace
}  // namespace leapfield
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/cluster/embedding.cpp"
#include <hwy/foreach_target.h>

#include "sampler/local/trials-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

HWY_INLINE Vector spins_at(Sites phi, const double* direction, Index i) {
  auto sum = broadcast(direction[0]) * load(phi.data + i);
  for (int a = 1; a < phi.components; ++a) {
    sum = hn::MulAdd(broadcast(direction[a]), load(phi.data + a * phi.stride + i), sum);
  }
  return sum;
}

void project(Sites phi, const double* direction, double scale, float* HWY_RESTRICT out) {
  const Vector factor = broadcast(scale);
  if (phi.components == 1) {
    HWY_UNROLL(4)
    for (Index i = 0; i < phi.count; i += kLanes) store(factor * load(phi.data + i), out + i, kLanes);
  } else {
    for (Index i = 0; i < phi.count; i += kLanes)
      store(factor * spins_at(phi, direction, i), out + i, kLanes);
  }
}

/// `here[i] * there[i]` is coupling s s′ for site i of `sites`.
void draw_piece(const BondSeries& series, Range sites, const float* here, const float* there, Word* bonds) {
  HWY_ALIGN std::uint16_t leading[kPieceSites];
  series.phi.geometry().block().for_each_run(sites, [&](Range run, Index first) {
    series.trials.leading_bits(first, std::span(leading + (run.begin - sites.begin), run.size()));
  });
  std::fill(leading + sites.size(), leading + round_up(sites.size(), kWordSites), 0);
  bonds += sites.begin / kWordSites;
  for (Index at = 0; at < sites.size(); at += kWordSites) {
    const auto estimate = [&](Index i) HWY_ATTR {
      return hn::LoadU(Singles(), here + at + i) * hn::LoadU(Singles(), there + at + i);
    };
    *bonds++ = ~try_word(leading + at, estimate,
                         [&](Index i) { return series.is_missing(sites.begin + at + i, leading[at + i]); });
  }
  if (sites.size() % kWordSites != 0) bonds[-1] &= first_bits(sites.size() % kWordSites);
}

void reflect_sites(Field& field, Range sites, const double* direction, const std::uint8_t* coins) {
  using Bytes = hn::ScalableTag<std::uint8_t>;
  const Sites phi = field.sites(sites);
  double* data = field.data() + sites.begin;
  for (Index at = 0; at < phi.count; at += kWordSites) {
    Word odd = 0;
    for (Index i = 0; i < kWordSites; i += hn::MaxLanes(Bytes())) {
      const auto tossed = hn::LoadU(Bytes(), coins + sites.begin + at + i);
      odd |= to_bits(Bytes(), hn::TestBit(tossed, hn::Set(Bytes(), 1))) << i;
    }
    const Index count = std::min(kWordSites, phi.count - at);
    odd &= first_bits(count);
    const auto negate = [&](Index i) HWY_ATTR {
      const Vector value = load(data + at + i);
      store(hn::IfThenElse(to_mask(Doubles(), odd >> i), hn::Neg(value), value), data + at + i, kLanes);
    };
    if (phi.components == 1 && count == kWordSites) {
      HWY_UNROLL(8)
      for (Index i = 0; i < kWordSites; i += kLanes) negate(i);
      continue;
    }
    for (Index i = at; i < at + count; i += kLanes, odd >>= kLanes) {
      const Vector spins = hn::IfThenElseZero(to_mask(Doubles(), odd), spins_at(phi, direction, i));
      for (int a = 0; a < phi.components; ++a) {
        double* value = data + a * phi.stride + i;
        store(hn::NegMulAdd(spins + spins, broadcast(direction[a]), load(value)), value, kLanes);
      }
    }
  }
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {
namespace {

HWY_EXPORT(project);
HWY_EXPORT(draw_piece);
HWY_EXPORT(reflect_sites);

}  // namespace

Embedding::Embedding(const Action& action, RandomKey key, Trajectory trajectory, int round)
    : kinetic_(action.kinetic),
      source_(action.source),
      key_(key),
      trajectory_(trajectory),
      round_(round),
      direction_(action.components, 1.0) {
  if (action.components == 1) return;
  RandomStream(key, trajectory, Purpose::cluster_direction, round).normals(0, direction_);
  const double norm =
      std::sqrt(std::inner_product(direction_.begin(), direction_.end(), direction_.begin(), 0.0));
  for (double& component : direction_) component /= norm;
}

void Embedding::draw_bonds(Field& phi, float* scratch, Bonds& bonds) const {
  const Geometry& geometry = phi.geometry();
  const Index volume = geometry.block().volume;
  const double to_ghost = 2 * source_ * direction_[0];
  // Scaled, the spins' products are the exponents, and fit a float in whatever units the field is given.
  const double scale = kinetic_ > 0 ? std::sqrt(2 * kinetic_) : std::abs(to_ghost);
  const auto find_spins = [&](Range all) {
    parallel_for_pieces(all, kPieceSites, phi.components(), [&](Range sites) {
      HWY_DYNAMIC_DISPATCH(project)(phi.sites(sites), direction_.data(), scale, scratch + sites.begin);
    });
  };
  {
    const HaloExchange exchange(phi);
    find_spins({0, volume});
  }
  if (const Index end = geometry.sites_with_halo(); end > volume) find_spins({volume, end});
  parallel_for_pieces({0, volume}, kPieceSites, geometry.dimensions(), [&](Range sites) {
    alignas(kCacheLine) std::array<float, kPieceSites> buffer;
    const Index padded = round_up(sites.size(), kWordSites);
    std::fill(buffer.begin() + sites.size(), buffer.begin() + padded, 0.0F);
    const auto draw = [&](const BondSeries& series, const float* there, SiteBits& out) {
      HWY_DYNAMIC_DISPATCH(draw_piece)(series, sites, scratch + sites.begin, there, out.data());
    };
    for (int axis = 0; axis < geometry.dimensions() && kinetic_ > 0; ++axis) {
      draw({phi, direction_, axis, 2 * kinetic_,
            Trials(key_, trajectory_, Purpose::cluster_bond, round_, axis)},
           spins_behind(geometry, scratch, sites, axis, buffer.data()), bonds.backward[axis]);
    }
    if (!bonds.has_ghost()) return;
    std::fill_n(buffer.begin(), padded, static_cast<float>(to_ghost / scale));
    draw({phi, direction_, kGhost, to_ghost, Trials(key_, trajectory_, Purpose::cluster_ghost, round_)},
         buffer.data(), bonds.to_ghost);
  });
}

void Embedding::reflect(Field& phi, Range sites, const std::uint8_t* coins) const {
  HWY_DYNAMIC_DISPATCH(reflect_sites)(phi, sites, direction_.data(), coins);
}

}  // namespace leapfield
#endif

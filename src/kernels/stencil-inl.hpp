// Walking over a chunk with each site's neighbours. Included once for each instruction set.
#if defined(LEAPFIELD_KERNELS_STENCIL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LEAPFIELD_KERNELS_STENCIL_INL
#undef LEAPFIELD_KERNELS_STENCIL_INL
#else
#define LEAPFIELD_KERNELS_STENCIL_INL
#endif

#include "kernels/lanes-inl.hpp"
#include "lattice/geometry.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

/// A vector of consecutive sites of a row, and their neighbours. Lanes past `count` hold rubbish.
template <int kDimensions>
struct Stencil {
  Index site;
  Index count;
  Index slice;  ///< local coordinate along axis 0; in one dimension, that of the row's start
  Vector centre;
  Vector back[kDimensions];
  Vector forth[kDimensions];

  HWY_INLINE Vector neighbour_sum() const {
    Vector sum = back[0] + forth[0];
    HWY_UNROLL(4)
    for (int axis = 1; axis < kDimensions; ++axis) sum += back[axis] + forth[axis];
    return sum;
  }
};

/// Calls `use(stencil)` for every vector of the patch. Neighbours that `use` ignores are never loaded.
template <int kDimensions, class Use>
HWY_INLINE void walk(const Patch& patch, const double* field, const Use& use) {
  constexpr int kLast = kDimensions - 1;
  const Index length = patch.length;
  const Index rows = patch.rows;
  const Index last_start = (length - 1) / kLanes * kLanes;
  const Index last_count = length - last_start;
  const auto is_first = hn::FirstN(Doubles(), 1);
  const auto precedes_last = hn::FirstN(Doubles(), last_count - 1);
  Index site = patch.offset;
  const double* left = field + patch.left;
  const double* right = field + patch.right;
  const double* above = field + patch.above;
  const double* const below_last = field + patch.below;
  const Index side_stride = patch.side_stride;
  const Index slice = patch.slice;
  const Index outer[4] = {patch.outer[0] - site, patch.outer[1] - site, patch.outer[2] - site,
                          patch.outer[3] - site};

  for (Index row = 0; row < rows; ++row, site += length, left += side_stride, right += side_stride) {
    const double* here = field + site;
    const double* below = row + 1 == rows ? below_last : here + length;
    const auto visit = [&](Index x, bool starts_row, bool ends_row) HWY_ATTR __attribute__((always_inline)) {
      Stencil<kDimensions> stencil;
      stencil.site = site + x;
      stencil.count = ends_row ? last_count : kLanes;
      stencil.slice = kDimensions == 2 ? slice + row : slice;
      stencil.centre = load(here + x);
      HWY_UNROLL(2)
      for (int axis = 0; axis < kLast - 1; ++axis) {
        stencil.back[axis] = load(here + x + outer[2 * axis]);
        stencil.forth[axis] = load(here + x + outer[2 * axis + 1]);
      }
      if constexpr (kLast > 0) {
        stencil.back[kLast - 1] = load(above + x);
        stencil.forth[kLast - 1] = load(below + x);
      }
      stencil.back[kLast] = load(here + x - 1);
      stencil.forth[kLast] = load(here + x + 1);
      if (starts_row) stencil.back[kLast] = hn::IfThenElse(is_first, broadcast(*left), stencil.back[kLast]);
      if (ends_row)
        stencil.forth[kLast] = hn::IfThenElse(precedes_last, stencil.forth[kLast], broadcast(*right));
      use(stencil);
    };
    if (last_start == 0) {
      visit(0, true, true);
    } else {
      visit(0, true, false);
      for (Index x = kLanes; x < last_start; x += kLanes) visit(x, false, false);
      visit(last_start, false, true);
    }
    above = here;
  }
}

/// The same for every patch of a chunk, with the dimension known at run time.
template <class Use>
HWY_INLINE void walk(const Chunk& chunk, int dimensions, const double* field, const Use& use) {
  for (const Patch& patch : chunk.patches) {
    switch (dimensions) {
      case 1:
        walk<1>(patch, field, use);
        break;
      case 2:
        walk<2>(patch, field, use);
        break;
      case 3:
        walk<3>(patch, field, use);
        break;
      default:
        walk<4>(patch, field, use);
    }
  }
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

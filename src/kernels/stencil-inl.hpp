// Walking over a chunk with each site's neighbours. Included once for each instruction set.
#if defined(LEAPFIELD_KERNELS_STENCIL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LEAPFIELD_KERNELS_STENCIL_INL
#undef LEAPFIELD_KERNELS_STENCIL_INL
#else
#define LEAPFIELD_KERNELS_STENCIL_INL
#endif

#include <algorithm>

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

/// Reads a patch of a field. Neighbours that the caller ignores are never loaded.
template <int kDimensions>
class PatchWalker {
 public:
  HWY_INLINE PatchWalker(const Patch& patch, const double* field) : patch_(patch), field_(field) {}

  /// For long rows, whose ends are rare.
  template <class Use>
  HWY_INLINE void along_rows(const Use& use) const {
    const Index length = patch_.length;
    const Index last = (length - 1) / kLanes * kLanes;
    const auto is_first = hn::FirstN(Doubles(), 1);
    const auto precedes_last = hn::FirstN(Doubles(), length - last - 1);
    for (Index row = 0; row < patch_.rows; ++row) {
      const Index start = row * length;
      const double* here = field_ + patch_.offset + start;
      const double* above = row == 0 ? field_ + patch_.above : here - length;
      const double* below = row + 1 == patch_.rows ? field_ + patch_.below : here + length;
      const auto at = [&](Index x, Index count) HWY_ATTR __attribute__((always_inline)) {
        return gather(start + x, row, count, load(above + x), load(here + x), load(below + x));
      };
      Stencil<kDimensions> end = at(0, kLanes);
      end.back[kLast] = hn::IfThenElse(is_first, beyond(patch_.left, row), end.back[kLast]);
      use(end);
      for (Index x = kLanes; x < last; x += kLanes) use(at(x, kLanes));
      end = at(last, length - last);
      end.forth[kLast] = hn::IfThenElse(precedes_last, end.forth[kLast], beyond(patch_.right, row));
      use(end);
    }
  }

  /// For short rows: down a column of vectors the masks stay the same, and each row is loaded once.
  template <class Use>
  HWY_INLINE void down_columns(const Use& use) const {
    const Index length = patch_.length;
    const double* here = field_ + patch_.offset;
    for_each_vector(length, [&](Index x, Index count) HWY_ATTR __attribute__((always_inline)) {
      const auto is_first = hn::FirstN(Doubles(), x == 0 ? 1 : 0);
      const auto precedes_last = hn::FirstN(Doubles(), std::min(kLanes, length - x - 1));
      Vector above = load(field_ + patch_.above + x);
      Vector centre = load(here + x);
      for (Index row = 0, i = x; row < patch_.rows; ++row, i += length) {
        const Vector below = load(row + 1 == patch_.rows ? field_ + patch_.below + x : here + i + length);
        Stencil<kDimensions> stencil = gather(i, row, count, above, centre, below);
        stencil.back[kLast] = hn::IfThenElse(is_first, beyond(patch_.left, row), stencil.back[kLast]);
        stencil.forth[kLast] = hn::IfThenElse(precedes_last, stencil.forth[kLast], beyond(patch_.right, row));
        use(stencil);
        above = centre;
        centre = below;
      }
    });
  }

 private:
  static constexpr int kLast = kDimensions - 1;

  HWY_INLINE Vector beyond(Index side, Index row) const {
    return broadcast(field_[side + row * patch_.side_stride]);
  }

  /// The stencil `i` sites into the patch, as if its row had no ends.
  HWY_INLINE Stencil<kDimensions> gather(Index i, Index row, Index count, Vector above, Vector centre,
                                         Vector below) const {
    Stencil<kDimensions> stencil;
    stencil.site = patch_.offset + i;
    stencil.count = count;
    stencil.slice = patch_.slice + (kDimensions == 2 ? row : 0);
    stencil.centre = centre;
    HWY_UNROLL(2)
    for (int axis = 0; axis < kLast - 1; ++axis) {
      stencil.back[axis] = load(field_ + patch_.outer[2 * axis] + i);
      stencil.forth[axis] = load(field_ + patch_.outer[2 * axis + 1] + i);
    }
    if constexpr (kLast > 1) prefetch_next_chunk(field_ + patch_.outer[1] + i);
    if constexpr (kLast > 0) {
      stencil.back[kLast - 1] = above;
      stencil.forth[kLast - 1] = below;
    }
    stencil.back[kLast] = load(field_ + stencil.site - 1);
    stencil.forth[kLast] = load(field_ + stencil.site + 1);
    return stencil;
  }

  const Patch patch_;  // A copy, which the caller's stores cannot be thought to change.
  const double* field_;
};

/// Calls `use(stencil)` for every vector of the patch, in no particular order.
template <int kDimensions, class Use>
HWY_INLINE void walk(const Patch& patch, const double* field, const Use& use) {
  const PatchWalker<kDimensions> walker(patch, field);
  patch.length > 4 * kLanes ? walker.along_rows(use) : walker.down_columns(use);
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

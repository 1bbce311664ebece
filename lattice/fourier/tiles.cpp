// Carrying out a TileTransform: from an array into tiles, through the stages, and back.
#include <algorithm>
#include <utility>

#include "lattice/aligned_array.hpp"
#include "lattice/fourier/tile_transform.hpp"
#include "lattice/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lattice/fourier/tiles.cpp"
#include <hwy/foreach_target.h>

#include "lattice/fourier/stages-inl.hpp"
#include "lattice/partial_store-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

template <class Real>
class Tiles {
 public:
  /// `work` has room for a tile, and for another or a panel.
  static void transform(const TileTransform<Real>& plan, Real* values, Index boxes, Real* work) {
    const Tiles tiles(plan, work);
    if (plan.stride == 1) return tiles.along_rows(values, boxes);
    for (; boxes > 0; --boxes, values += plan.extent * plan.stride)
      plan.panel > 0 ? tiles.through_panels(values) : tiles.across_rows(values);
  }

 private:
  using Tag = hn::ScalableTag<Real>;
  using Vector = hn::Vec<Tag>;
  static constexpr Index kLanes = hn::MaxLanes(Tag());

  HWY_INLINE Tiles(const TileTransform<Real>& plan, Real* work)
      : stages_(plan, work),
        extent_(plan.extent),
        stride_(plan.stride),
        panel_(plan.panel),
        copy_{work + plan.extent * kLanes, kLanes} {}

  /// For lines that lie side by side, as they do in a tile. Lanes without a line carry rubbish.
  HWY_INLINE void across_rows(Real* box) const {
    const Index rest = stride_ % kLanes;
    if (const Vectors<Real> last{box + stride_ - rest, stride_}; rest > 0) {
      stages_(last, copy_);
      for (Index k = 0; k < extent_; ++k)
        store_first(Tag(), hn::Load(Tag(), copy_.from(k).at), rest, last.from(k).at);
    }
    for (Real* lines = box; lines < box + stride_ - rest; lines += kLanes)
      stages_({lines, stride_}, {lines, stride_});
  }

  /// The same for a box whose columns do not fit the cache's sets. Several tiles are copied row by row.
  HWY_INLINE void through_panels(Real* box) const {
    const Index tile_places = extent_ | 1;
    const auto for_each_vector = [&](Real* panel, const auto& copy) HWY_ATTR __attribute__((always_inline)) {
      for (Index x = 0; x < extent_; ++x) {
        Vectors<Real> tiles = copy_.from(x, tile_places);
        for (Index column = 0; column < panel_; column += kLanes)
          copy(panel + x * stride_ + column, tiles.next());
      }
    };
    for (Real* panel = box; panel < box + stride_; panel += panel_) {
      for_each_vector(panel,
                      [](Real* row, Real* tile) HWY_ATTR { hn::Store(hn::LoadU(Tag(), row), Tag(), tile); });
      for (Index tile = 0; tile < panel_ / kLanes; ++tile)
        stages_(copy_.from(tile * tile_places), copy_.from(tile * tile_places));
      for_each_vector(panel,
                      [](Real* row, Real* tile) HWY_ATTR { hn::StoreU(hn::Load(Tag(), tile), Tag(), row); });
    }
  }

  /// Turns `rows` vectors into `columns`, of which `stored` lanes are written.
  static HWY_INLINE void transpose(Vectors<Real> in, Index rows, Vectors<Real> out, Index columns,
                                   Index stored) {
    Vector square[kLanes];
    HWY_UNROLL(16)
    for (Index i = 0; i < kLanes; ++i) square[i] = i < rows ? hn::LoadU(Tag(), in.next()) : hn::Zero(Tag());
    Butterflies<Real>::transpose(square);
    HWY_UNROLL(16)
    for (Index i = 0; i < kLanes; ++i) {
      if (i >= columns) return;
      store_first(Tag(), square[i], stored, out.next());
    }
  }

  /// Goes by squares of `width` places, of which the last overlaps the one before.
  HWY_INLINE void transform_rows(Real* rows, Index lines, Index width) const {
    for (Index next = 0; next < extent_; next += kLanes) {
      const Index x = std::min(next, extent_ - width);
      transpose({rows + x, extent_}, lines, copy_.from(x), width, kLanes);
    }
    stages_(copy_, copy_);
    for (Index next = 0; next < extent_; next += kLanes) {
      const Index k = std::min(next, extent_ - width);
      transpose(copy_.from(k), width, {rows + k, extent_}, lines, width);
    }
  }

  /// For lines that follow one another, and are transposed on their way in and out.
  HWY_INLINE void along_rows(Real* rows, Index lines) const {
    for (; lines > 0; lines -= kLanes, rows += kLanes * extent_) {
      // With constants, the tests for missing lines and places vanish.
      if (lines >= kLanes && extent_ >= kLanes) {
        transform_rows(rows, kLanes, kLanes);
      } else if (2 * extent_ == kLanes) {
        transform_rows(rows, lines, kLanes / 2);
      } else {
        transform_rows(rows, lines, std::min(extent_, kLanes));
      }
    }
  }

  Stages<Real> stages_;
  Index extent_;
  Index stride_;
  Index panel_;
  Vectors<Real> copy_;
};

// Highway dispatches functions but not templates, so this returns the instances.
auto tile_transforms() { return std::pair(&Tiles<float>::transform, &Tiles<double>::transform); }

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {

HWY_EXPORT(tile_transforms);

template <class Real>
void TileTransform<Real>::operator()(Real* values, Index boxes) const {
  thread_local AlignedArray<Real> work;
  const Index size = (extent + 1) * (kLinesAtOnce + std::max(kLinesAtOnce, panel));
  if (work.size() < size) work = AlignedArray<Real>(size);
  std::get<void (*)(const TileTransform&, Real*, Index, Real*)>(HWY_DYNAMIC_DISPATCH(tile_transforms)())(
      *this, values, boxes, work.data());
}

template void TileTransform<float>::operator()(float*, Index) const;
template void TileTransform<double>::operator()(double*, Index) const;

}  // namespace leapfield
#endif

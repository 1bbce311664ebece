#include "sampler/local/colouring.hpp"

namespace leapfield {
namespace {

/// How many there are of each colour.
using Census = std::array<Index, Colouring::kMaxColours>;

int count_of(Index coordinate, Index extent) {
  return extent % 2 == 1 && coordinate == extent - 1 ? 2 : static_cast<int>(coordinate % 2);
}

/// The sites before global site `site`, which may be the volume.
Census census_before(const LatticeSize& size, int colours, Index site) {
  // From the last axis outwards: `whole` is a full sheet of the axes done, `before` its part before the site.
  Census whole{1};
  Census before{};
  for (auto axis = std::ssize(size) - 1; axis >= 0; --axis) {
    const Index extent = size[axis];
    const auto stacked = [&](Index sheets) {
      const Index plain = std::min(sheets, extent - extent % 2);
      const Census with_count{(plain + 1) / 2, plain / 2, sheets - plain};
      Census sum{};
      for (int count = 0; count < Colouring::kMaxColours; ++count) {
        for (int colour = 0; colour < colours; ++colour) {
          sum[(colour + count) % colours] += with_count[count] * whole[colour];
        }
      }
      return sum;
    };
    const Index coordinate = axis > 0 ? site % extent : site;
    Census sum = stacked(coordinate);
    for (int colour = 0; colour < colours; ++colour) {
      sum[(colour + count_of(coordinate, extent)) % colours] += before[colour];
    }
    before = sum;
    whole = stacked(extent);
    site /= extent;
  }
  return before;
}

/// The stripe of each colour in one row of a patch.
std::array<Stripe, Colouring::kMaxColours> stripes_of(const Block& block, int colours, const Patch& patch,
                                                      Index row) {
  const int last = block.dimensions - 1;
  const Coordinates at = block.coordinates(patch.offset + row * patch.length);
  int sum = 0;
  for (int axis = 0; axis < last; ++axis) sum += count_of(block.origin[axis] + at[axis], block.size[axis]);
  const Index start = block.origin[last] + at[last];
  const Index plain = patch.length - (count_of(start + patch.length - 1, block.size[last]) == 2 ? 1 : 0);
  const auto stripe = [](Index first, Index count) {
    return Stripe{static_cast<std::int16_t>(first), static_cast<std::int16_t>(count)};
  };
  std::array<Stripe, Colouring::kMaxColours> stripes{};
  for (const Index first : {0, 1})
    stripes[(sum + (start + first) % 2) % colours] = stripe(first, (plain + 1 - first) / 2);
  if (plain < patch.length) stripes[(sum + 2) % colours] = stripe(plain, 1);
  return stripes;
}

}  // namespace

Colouring::Colouring(const Geometry& geometry)
    : colours_(std::ranges::all_of(geometry.size(), [](Index extent) { return extent % 2 == 0; }) ? 2 : 3) {
  const Block& block = geometry.block();
  const Census all = census_before(geometry.size(), colours_, geometry.volume());
  const Census first_number{0, all[0], all[0] + all[1]};
  for (const Chunk& chunk : geometry.chunks()) {
    first_patch_.push_back(std::ssize(stripes_[0]));
    for (const Patch& patch : chunk.patches) {
      const auto even = stripes_of(block, colours_, patch, 0);
      const auto odd = stripes_of(block, colours_, patch, std::min<Index>(1, patch.rows - 1));
      const auto last = stripes_of(block, colours_, patch, patch.rows - 1);
      for (int colour = 0; colour < colours_; ++colour)
        stripes_[colour].push_back({{even[colour], odd[colour]}, last[colour]});
    }
    Census in_chunk{};
    block.for_each_run(chunk.sites, [&](Range run, Index first) {
      const Census begin = census_before(geometry.size(), colours_, first);
      const Census end = census_before(geometry.size(), colours_, first + run.size());
      for (int colour = 0; colour < colours_; ++colour) {
        numbers_[colour].push_back(
            {first_number[colour] + begin[colour], first_number[colour] + end[colour]});
        in_chunk[colour] += end[colour] - begin[colour];
      }
    });
    first_run_.push_back(std::ssize(numbers_[0]));
    most_in_chunk_ = std::max(most_in_chunk_, std::ranges::max(in_chunk));
  }
}

}  // namespace leapfield

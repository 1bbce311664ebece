// Sums of a field over slices, plain and with the lowest momenta.
#include "observables/slices.hpp"

#include <cmath>
#include <numbers>

#include "lattice/threads.hpp"
#include "observables/line_sums.hpp"

namespace leapfield {
namespace {

constexpr Index kSitesPerPiece = 1 << 18;
constexpr Index kMostPieces = 64;

}  // namespace

Slices::Slices(const Geometry& geometry, int components) : block_(geometry.block()) {
  Piece piece;
  for (int axis = 0; axis < block_.dimensions; ++axis) {
    sums_offset_[axis + 1] = sums_offset_[axis] + block_.size[axis];
    if (axis == 0) continue;
    piece.slice[axis].resize(block_.extent[axis] + kLinePadding);
    piece.total[axis].resize(block_.extent[axis] + kLinePadding);
    for (Index x = 0; x < block_.extent[axis] + kLinePadding; ++x) {
      const double angle = 2 * std::numbers::pi * (block_.origin[axis] + x) / block_.size[axis];
      waves_[axis][0].push_back(std::cos(angle));
      waves_[axis][1].push_back(std::sin(angle));
    }
  }
  component_size_ = moving_offset(block_.dimensions, 0);
  results_.resize(components * component_size_);
  pieces_.assign(std::min({divide_up(block_.volume, kSitesPerPiece), block_.extent[0], kMostPieces}), piece);
}

Index Slices::moving_offset(int axis, int part) const {
  return sums_offset_[block_.dimensions] + (2 * (axis - 1) + part) * block_.size[0];
}

std::span<const double> Slices::sums(int component, int axis) const {
  return std::span(results_).subspan(component * component_size_ + sums_offset_[axis], block_.size[axis]);
}

std::span<const double> Slices::moving(int component, int axis, int part) const {
  return std::span(results_).subspan(component * component_size_ + moving_offset(axis, part), block_.size[0]);
}

void Slices::project_times(const double* component, Range times, Piece& piece, double* results) const {
  const auto project = [&](int axis, const double* lines, Index first, Index count) {
    double* plain = results + block_.origin[0] + first;
    project_lines(lines, count, block_.extent[axis], waves_[axis][0].data(), waves_[axis][1].data(),
                  piece.total[axis].data(),
                  {plain, plain + moving_offset(axis, 0), plain + moving_offset(axis, 1)});
  };
  for (std::vector<double>& sums : piece.total) std::ranges::fill(sums, 0.0);
  const int last = block_.dimensions - 1;
  if (last == 1) return project(1, component + times.begin * block_.stride[0], times.begin, times.size());

  // A slice of more dimensions is first folded into a line along each axis.
  std::array<std::vector<double>, kMaxDimensions>& lines = piece.slice;
  for (Index t = times.begin; t < times.end; ++t) {
    const double* sites = component + t * block_.stride[0];
    for (std::vector<double>& line : lines) std::ranges::fill(line, 0.0);
    if (last == 2) fold_rows(sites, block_.extent[1], block_.extent[2], lines[1].data(), lines[2].data());
    for (Index x = 0; last == 3 && x < block_.extent[1]; ++x) {
      lines[1][x] = fold_rows(sites + x * block_.stride[1], block_.extent[2], block_.extent[3],
                              lines[2].data(), lines[3].data());
    }
    for (int axis = 1; axis <= last; ++axis) project(axis, lines[axis].data(), t, 1);
  }
}

void Slices::project(const Field& phi) {
  std::ranges::fill(results_, 0.0);
  for (int a = 0; a < phi.components(); ++a) {
    double* results = results_.data() + a * component_size_;
    if (block_.dimensions == 1) {
      std::ranges::copy(phi.local(a), results + block_.origin[0]);
      continue;
    }
    parallel_for(std::ssize(pieces_), block_.volume, [&](Index i) {
      project_times(phi.data(a), share(block_.extent[0], std::ssize(pieces_), i), pieces_[i], results);
    });
    for (const Piece& piece : pieces_) {
      for (int axis = 1; axis < block_.dimensions; ++axis) {
        double* sums = results + sums_offset_[axis] + block_.origin[axis];
        for (Index x = 0; x < block_.extent[axis]; ++x) sums[x] += piece.total[axis][x];
      }
    }
  }
  phi.geometry().communicator().sum(results_);
}

}  // namespace leapfield

// What bounds a force, in nanoseconds a site: FFTW's real round trip with measured plans, and a copy.
//
//   limits_benchmark L0 [L1 ...]
#include <fftw3.h>
#include <fmt/format.h>

#include <cstring>
#include <limits>
#include <string>
#include <vector>

#include "lattice/aligned_array.hpp"
#include "storage/stopwatch.hpp"

namespace leapfield {
namespace {

template <class Work>
double nanoseconds_a_site(Index volume, const Work& work) {
  const Index repeats = divide_up(2'000'000, volume);
  double best = std::numeric_limits<double>::infinity();
  for (int round = 0; round < 3; ++round) {
    const Stopwatch watch;
    for (Index i = 0; i < repeats; ++i) work();
    best = std::min(best, watch.seconds());
  }
  return 1e9 * best / static_cast<double>(repeats * volume);
}

void print_limits(const std::vector<int>& size) {
  Index volume = 1;
  for (const int extent : size) volume *= extent;
  AlignedArray<double> field(volume);
  AlignedArray<double> spectrum(2 * volume / size.back() * (size.back() / 2 + 1));
  auto* modes = reinterpret_cast<fftw_complex*>(spectrum.data());
  const auto rank = static_cast<int>(size.size());
  // Some shapes would be measured for minutes. FFTW then keeps the best plan so far.
  fftw_set_timelimit(1.0);
  fftw_plan forward = fftw_plan_dft_r2c(rank, size.data(), field.data(), modes, FFTW_MEASURE);
  fftw_plan backward = fftw_plan_dft_c2r(rank, size.data(), modes, field.data(), FFTW_MEASURE);
  fmt::print("{} {}\n", nanoseconds_a_site(volume, [&] { fftw_execute(forward), fftw_execute(backward); }),
             nanoseconds_a_site(
                 volume, [&] { std::memcpy(spectrum.data(), field.data(), volume * sizeof(double)); }));
  fftw_destroy_plan(forward);
  fftw_destroy_plan(backward);
}

}  // namespace
}  // namespace leapfield

int main(int count, char** arguments) {
  std::vector<int> size;
  for (int i = 1; i < count; ++i) size.push_back(std::stoi(arguments[i]));
  if (size.empty()) return 2;
  leapfield::print_limits(size);
}

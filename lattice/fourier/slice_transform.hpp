// The Fourier transform of every time slice, into a Spectrum's layout and back.
#pragma once

#include <optional>

#include "lattice/fourier/plan.hpp"
#include "lattice/fourier/spectrum.hpp"
#include "lattice/strided_type.hpp"

namespace leapfield {

/// Complex values of working memory that a SliceTransform needs. The spectrum is at its start.
Index transform_memory(const Spectrum& spectrum);

/// Works on one component. Unnormalised. Collective over the ranks along axis 1.
template <class Real>
class SliceTransform {
 public:
  using Complex = std::complex<Real>;

  SliceTransform(const Spectrum& spectrum, Complex* memory);

  void forward(const Real* field);
  /// Makes a spectrum of unit white noise from real noise, without a transform. Only in double precision.
  void take_noise(const double* noise);
  /// Destroys the spectrum.
  void backward(Real* field);

 private:
  /// The transforms in one direction of a group of pairs, which is one thread's piece of work.
  struct Plans {
    std::vector<Plan<Real>> whole_axes;
    std::optional<Plan<Real>> cut_axis;
  };

  Plans make_plans(Index pairs, int sign) const;
  void describe_transposition();
  Complex* scratch() const;

  /// Calls `work(pairs, plans)` for each group.
  template <class Work>
  void for_each_group(int sign, const Work& work);
  /// Calls `work(offset of the real part, of the imaginary part or none, in the group, count)`.
  template <class Work>
  void for_each_run(Range pairs, const Work& work) const;
  void pack_group(const Real* field, Range pairs, Complex* group) const;
  void transform_cut_axis(int sign);

  const Spectrum& spectrum_;
  const Block& block_;
  Complex* modes_;
  Complex* local_;  // pairs of this rank's own sites; the same as modes_ unless axis 1 is cut
  Index local_pitch_;
  Index group_;
  std::array<Plans, 4> plans_;  // forward and backward, for a whole group and for the last one
  std::vector<StridedType> local_boxes_;
  std::vector<StridedType> mode_boxes_;
};

template <>
void SliceTransform<double>::take_noise(const double* noise);

}  // namespace leapfield

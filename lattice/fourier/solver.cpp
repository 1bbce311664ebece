#include "lattice/fourier/solver.hpp"

#include "lattice/fourier/recurrence.hpp"
#include "lattice/fourier/slice_transform.hpp"

namespace leapfield {
namespace {

template <class Real>
struct Stages {
  Stages(const Spectrum& spectrum, std::complex<double>* memory)
      : transform(spectrum, reinterpret_cast<std::complex<Real>*>(memory)),
        recurrence(spectrum, reinterpret_cast<std::complex<Real>*>(memory)) {}

  void apply(Real* field, void (Recurrence<Real>::*along_axis_0)()) {
    transform.forward(field);
    (recurrence.*along_axis_0)();
    transform.backward(field);
  }

  SliceTransform<Real> transform;
  Recurrence<Real> recurrence;
};

}  // namespace

struct FourierSolver::Parts {
  explicit Parts(const Geometry& geometry) : spectrum(geometry), memory(transform_memory(spectrum)) {}

  Spectrum spectrum;
  AlignedArray<std::complex<double>> memory;  // serves both precisions
  Stages<float> floats{spectrum, memory.data()};
  Stages<double> doubles{spectrum, memory.data()};
};

FourierSolver::FourierSolver(const Geometry& geometry) : parts_(std::make_unique<Parts>(geometry)) {}
FourierSolver::~FourierSolver() = default;

void FourierSolver::set_operator(double kinetic, double mass2) {
  parts_->floats.recurrence.set_operator(kinetic, mass2);
  parts_->doubles.recurrence.set_operator(kinetic, mass2);
}

void FourierSolver::solve(float* f) { parts_->floats.apply(f, &Recurrence<float>::solve); }
void FourierSolver::solve(double* f) { parts_->doubles.apply(f, &Recurrence<double>::solve); }
void FourierSolver::colour(double* noise) { parts_->doubles.apply(noise, &Recurrence<double>::colour); }

}  // namespace leapfield

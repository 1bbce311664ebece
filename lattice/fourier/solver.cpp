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

  void solve(Real* field) {
    transform.forward(field);
    recurrence.solve();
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

void FourierSolver::solve(float* f) { parts_->floats.solve(f); }
void FourierSolver::solve(double* f) { parts_->doubles.solve(f); }

void FourierSolver::colour(double* noise) {
  parts_->doubles.transform.take_noise(noise);
  parts_->doubles.recurrence.colour();
  parts_->doubles.transform.backward(noise);
}

}  // namespace leapfield

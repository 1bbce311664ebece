#include "lattice/fourier/solver.hpp"

#include <optional>
#include <utility>

#include "lattice/field.hpp"
#include "lattice/fourier/axis_transform.hpp"
#include "lattice/fourier/recurrence.hpp"
#include "lattice/fourier/regrouping.hpp"

namespace leapfield {
namespace {

/// The solver in one precision. A filter goes from sites to modes and its segments' sums in one pass, and
/// from the recurrences back to sites in the next. White noise is white in Hartley's waves too, so colouring
/// it takes no transform on the way there.
template <class Real>
class Passes {
 public:
  /// `regrouped` holds the modes if axis 1 is cut.
  Passes(const Geometry& geometry, int components, AlignedArray<double>& regrouped)
      : block_(geometry.block()),
        spectrum_(block_),
        components_(components),
        site_stride_(component_stride(geometry.sites_with_halo())),
        mode_stride_(block_.is_cut(1) ? regrouped.size() / components : site_stride_),
        regrouped_(reinterpret_cast<Real*>(regrouped.data())),
        group_slices_(boxes_at_once(spectrum_.modes(), rows_in(spectrum_.modes()))),
        groups_(divide_up(spectrum_.segment_slices, group_slices_)),
        part_sites_(boxes_at_once(block_.stride[1], rows_in(block_.stride[1])) * block_.stride[1]),
        recurrence_(geometry, components, mode_stride_) {
    if (block_.dimensions > 1 && spectrum_.modes() > 0)
      axis_1_.emplace(block_.size[1], spectrum_.columns.size());
    for (int axis = 2; axis < block_.dimensions; ++axis)
      inner_axes_.emplace_back(block_.size[axis], block_.stride[axis]);
    if (block_.is_cut(1))
      regrouping_.emplace(geometry, mpi_type<Real>(), components, site_stride_, mode_stride_);
  }

  void set_operator(double kinetic, double mass2) { recurrence_.set_operator(kinetic, mass2); }

  void pass(Real* f, const SiteWork& work, std::optional<Filter> begins) {
    const std::optional<Filter> ends = std::exchange(under_way_, begins);
    const auto on_sites = [&](Range sites) {
      parallel_for_pieces(sites, part_sites_, components_, [&](Range part) {
        if (ends) transform_inner_axes(f, part);
        for (Index i = 0; work && i < divide_up(part.size(), kChunkSites); ++i)
          work(piece_of(part, kChunkSites, i));
        if (begins == Filter::solve) transform_inner_axes(f, part);
      });
    };
    if (regrouping_) {
      const auto nothing = [](Range /*values*/) {};
      if (ends) sweep(regrouped_, ends, nothing, {}), regrouping_->to_sites(regrouped_, f);
      on_sites({0, block_.volume});
      if (begins) regrouping_->to_modes(f, regrouped_), sweep(regrouped_, {}, nothing, begins);
    } else {
      sweep(f, ends, on_sites, begins);
    }
    if (begins) recurrence_.connect(*begins);
  }

 private:
  Index rows_in(Index values) const { return divide_up(values, block_.size[block_.dimensions - 1]); }

  void transform_inner_axes(Real* f, Range sites) const {
    for (int a = 0; a < components_; ++a) {
      for (const AxisTransform<Real>& axis : inner_axes_)
        axis(f + a * site_stride_ + sites.begin, sites.size());
    }
  }

  void transform_axis_1(Real* modes, Range values) const {
    for (int a = 0; axis_1_ && a < components_; ++a)
      (*axis_1_)(modes + a * mode_stride_ + values.begin, values.size());
  }

  /// Does all that needs whole lines along axes 0 and 1, with `between(values)` in the middle.
  template <class Between>
  void sweep(Real* modes, std::optional<Filter> ends, const Between& between, std::optional<Filter> begins) {
    const Index segment_values = spectrum_.segment_slices * spectrum_.modes() * components_;
    const auto on_segments = [&](Range segments) {
      if (ends) recurrence_.run(*ends, modes, segments);
      parallel_for(segments, groups_, segments.size() * segment_values, [&](Index number, Index group) {
        const Range slices = piece_of(spectrum_.segment(number), group_slices_, group);
        const Range values{slices.begin * spectrum_.modes(), slices.end * spectrum_.modes()};
        if (ends) transform_axis_1(modes, values);
        between(values);
        if (begins == Filter::solve) transform_axis_1(modes, values);
      });
      if (begins) recurrence_.sum_ends(*begins, modes, segments);
    };
    // A thread keeps its segments in its own cache. Where they do not share out evenly, all threads take each
    // step together. The arithmetic is the same either way.
    const Index segments = spectrum_.segments;
    if (segments == 1 || 8 * round_up(segments, thread_count()) > 9 * segments)
      return on_segments({0, segments});
    parallel_for(segments, segments * segment_values,
                 [&](Index number) { on_segments({number, number + 1}); });
  }

  const Block& block_;
  Spectrum spectrum_;
  int components_;
  Index site_stride_;
  Index mode_stride_;
  Real* regrouped_;
  Index group_slices_;  // that are transformed along axis 1 together
  Index groups_;        // of those in a segment
  Index part_sites_;    // that are transformed along the later axes together
  std::optional<AxisTransform<Real>> axis_1_;
  std::vector<AxisTransform<Real>> inner_axes_;
  std::optional<Regrouping> regrouping_;
  Recurrence<Real> recurrence_;
  std::optional<Filter> under_way_;
};

std::optional<Filter> filter_of(Then then) {
  return then == Then::solve ? std::optional(Filter::solve) : std::nullopt;
}

}  // namespace

struct FourierSolver::Parts {
  Parts(const Geometry& geometry, int components)
      : regrouped(geometry.block().is_cut(1)
                      ? components * component_stride(Spectrum(geometry.block()).values())
                      : 0),
        floats(geometry, components, regrouped),
        doubles(geometry, components, regrouped) {}

  AlignedArray<double> regrouped;  // serves both precisions
  Passes<float> floats;
  Passes<double> doubles;
};

FourierSolver::FourierSolver(const Geometry& geometry, int components)
    : parts_(std::make_unique<Parts>(geometry, components)) {}
FourierSolver::~FourierSolver() = default;

void FourierSolver::set_operator(double kinetic, double mass2) {
  parts_->floats.set_operator(kinetic, mass2);
  parts_->doubles.set_operator(kinetic, mass2);
}

void FourierSolver::pass(float* f, const SiteWork& work, Then then) {
  parts_->floats.pass(f, work, filter_of(then));
}
void FourierSolver::pass(double* f, const SiteWork& work, Then then) {
  parts_->doubles.pass(f, work, filter_of(then));
}

void FourierSolver::colour(double* noise) {
  parts_->doubles.pass(noise, {}, Filter::colour);
  parts_->doubles.pass(noise, {}, {});
}

}  // namespace leapfield

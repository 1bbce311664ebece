// Reading history.h5, which has a row for every trajectory.
#pragma once

#include <array>
#include <functional>
#include <string_view>

#include "storage/checksum.hpp"
#include "storage/provenance.hpp"

namespace leapfield {

struct Column {
  std::string_view group;
  std::string_view name;
  h5::Type type;
  bool per_component = false;

  std::string dataset(Phase phase) const;
  h5::Box box(Range rows, int components) const;
};

inline constexpr std::array kColumns{
    Column{"history", "trajectory", h5::Type::integer},
    Column{"history", "dH", h5::Type::real},
    Column{"history", "accepted", h5::Type::integer},
    Column{"history", "step_size", h5::Type::real},
    Column{"history", "steps", h5::Type::integer},
    Column{"history", "forces", h5::Type::integer},
    Column{"history", "acceptance", h5::Type::real},
    Column{"history", "divergent", h5::Type::integer},
    Column{"history", "reversibility", h5::Type::real},  // -1 where it was not tested
    Column{"observables", "action", h5::Type::real},
    Column{"observables", "phi2", h5::Type::real},
    Column{"observables", "gradient2", h5::Type::real},
    Column{"observables", "lowest_mode", h5::Type::real},
    Column{"observables", "magnetization", h5::Type::real, true},
};

/// Keeps the file open, so it shows one moment of a run that is going. Nothing here is collective.
class History {
 public:
  /// Takes a run's folder, or a history file.
  explicit History(const std::filesystem::path& source);

  const std::filesystem::path& path() const { return file_.path(); }
  const Provenance& provenance() const { return provenance_; }
  Index rows(Phase phase = Phase::production) const { return rows_[static_cast<int>(phase)]; }

  /// The column with this name in kColumns, checked against its checksum. "magnetization" has N values a row.
  std::vector<double> column(std::string_view name, Phase phase = Phase::production) const;

  /// Calls `use(rows, values)` for one batch of rows after another, then checks the column's checksum. T is
  /// the type that the column is stored as.
  template <class T>
  void stream_as(const Column& column, Phase phase,
                 const std::function<void(Range, std::span<const T>)>& use) const;
  /// The same, for a `use` that takes either type.
  template <class Use>
  void stream(const Column& column, Phase phase, const Use& use) const {
    column.type == h5::Type::real ? stream_as<double>(column, phase, use)
                                  : stream_as<Index>(column, phase, use);
  }

 private:
  h5::File file_;
  Provenance provenance_;
  std::array<Index, 2> rows_{};
};

const Column& column_named(std::string_view name);

}  // namespace leapfield

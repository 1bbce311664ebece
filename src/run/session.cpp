#include "run/session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lattice/threads.hpp"
#include "run/progress_display.hpp"
#include "run/resources.hpp"
#include "run/start.hpp"
#include "storage/run_writer.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

namespace fs = std::filesystem;

/// A longer warm-up is checkpointed as soon as it ends, so that its recipe can be seen.
constexpr double kLongWarmUpSeconds = 10;
constexpr double kSecondsBetweenHeartbeats = 1;
constexpr std::size_t kStoredWarningBytes = 4000;

/// Takes the chain from `beginning` onward. The root holds `lock`.
class Session {
 public:
  Session(Beginning beginning, const Geometry& geometry, const std::optional<RunLock>& lock, Pacer& pacer,
          ProgressDisplay& display)
      : chain_(std::move(beginning.chain)),
        provenance_(std::move(beginning.provenance)),
        tally_(beginning.checkpoint.tally),
        lock_(lock),
        pacer_(pacer),
        display_(display),
        writer_({*provenance_.input.run.output}, geometry, provenance_, beginning.checkpoint.commit) {}

  RunWriter& writer() { return writer_; }

  void checkpoint() {
    note_recipe();
    writer_.commit(chain_->field(), tally_, chain_->state());
    pacer_.checkpointed(writer_.rewrite_seconds());
    uncommitted_ = 0;
  }

  SessionResult work(const RecipeListener& show_recipe) {
    warm_up();
    if (chain_->phase() == Phase::production) {
      note_recipe();
      display_.clear();
      show_recipe(provenance_);
      if (result_.stop == Stop::none && pacer_.seconds_at_risk() > kLongWarmUpSeconds) checkpoint();
      produce();
      if (to_make() == 0) result_.stop = Stop::none;
    }
    if (uncommitted_ > 0) checkpoint();
    return result_;
  }

 private:
  Index to_make() const {
    return std::max<Index>(0, provenance_.input.run.trajectories - chain_->count(Phase::production));
  }

  void note_recipe() {
    if (chain_->phase() != Phase::production) return;
    provenance_.recipe = chain_->recipe();
    provenance_.target_acceptance = chain_->target_acceptance();
  }

  const Row& advance() {
    const Row& row = chain_->advance();
    writer_.record(row, chain_->field());
    ++result_.made;
    ++uncommitted_;
    return row;
  }

  void warm_up() {
    while (result_.stop == Stop::none && chain_->phase() == Phase::warmup) {
      // The cost of a trajectory may jump here, so every stretch is a single one.
      advance();
      poll();
      if (result_.stop == Stop::none && pacer_.is_checkpoint_due()) checkpoint();
    }
  }

  void produce() {
    const double start = pacer_.now();
    const Index before = chain_->count(Phase::production);
    const bool nuts = provenance_.recipe->nuts;
    pacer_.shorten_stretch();
    while (result_.stop == Stop::none && to_make() > 0) {
      for (Index left = std::min(pacer_.stretch(), to_make()); left > 0; --left) {
        const Row& row = advance();
        tally_.accepted += nuts ? row.transition.acceptance : row.transition.accepted ? 1 : 0;
        tally_.divergences += row.transition.divergent ? 1 : 0;
        if (row.transition.accepted) tally_.last_move = row.trajectory.number;
        tally_.worst_reversibility = std::max(tally_.worst_reversibility, row.reversibility.value_or(0));
      }
      poll();
      tally_.rate = static_cast<double>(chain_->count(Phase::production) - before) / (pacer_.now() - start);
      if (result_.stop == Stop::none && to_make() > 0 && pacer_.is_checkpoint_due()) checkpoint();
    }
  }

  void poll() {
    result_.stop = pacer_.poll();
    for (const std::string& warning : chain_->take_warnings()) {
      display_.warn(warning);
      if (tally_.warnings.size() < kStoredWarningBytes) tally_.warnings += warning + '\n';
    }
    const Heartbeat heartbeat{chain_->count(Phase::warmup), chain_->count(Phase::production),
                              provenance_.input.run.trajectories, tally_.rate};
    display_.update(pacer_.now(), heartbeat, tally_.accepted / static_cast<double>(heartbeat.trajectories));
    if (!lock_ || pacer_.now() < next_heartbeat_) return;
    lock_->announce(heartbeat);
    next_heartbeat_ = pacer_.now() + kSecondsBetweenHeartbeats;
  }

  std::unique_ptr<Chain> chain_;
  Provenance provenance_;
  Tally tally_;
  const std::optional<RunLock>& lock_;
  Pacer& pacer_;
  ProgressDisplay& display_;
  RunWriter writer_;
  SessionResult result_;
  Index uncommitted_ = 0;
  double next_heartbeat_ = 0;
};

void lock_folder(const RunFolder& folder, std::optional<RunLock>& lock, ProgressDisplay& display) {
  folder.reserve();
  if (lock.emplace(folder).is_enforced()) return;
  display.warn("this file system has no locks, so nothing keeps a second job off this run.");
}

}  // namespace

SessionResult run_session(const Input& input, const fs::path& scan, const Communicator& ranks,
                          StopConditions& conditions, const RecipeListener& show_recipe) {
  const RunFolder folder{*input.run.output};
  std::vector<fs::path> stop_files{folder.stop_file()};
  if (!scan.empty()) stop_files.push_back(RunFolder{scan}.stop_file());
  Pacer pacer(ranks, conditions, stop_files, input.run.checkpoint_interval);
  if (const Stop stop = pacer.poll(); stop != Stop::none) return {.stop = stop};

  ProgressDisplay display(ranks.is_root(), scan.empty() ? "" : folder.path.filename().string());
  const Geometry geometry(input.size, ranks, grid_for(input, ranks.size()));
  const Action action = make_action(input);
  std::optional<RunLock> lock;
  // A new chain is made first, so that an unfit run.start leaves no folder behind.
  std::optional<Beginning> fresh;
  if (!ranks.any(ranks.is_root() && folder.has_checkpoint())) fresh = begin_chain(input, geometry, action);
  on_root(ranks, [&] { lock_folder(folder, lock, display); });
  const bool resumes = ranks.any(ranks.is_root() && folder.has_checkpoint());
  if (resumes) fresh.reset();
  Beginning beginning = fresh ? std::move(*fresh) : resume_chain(input, geometry, action);

  const Commit commit = beginning.checkpoint.commit;
  const std::optional<std::string> damage = beginning.damage;
  const bool is_cut_short =
      commit.trajectories < beginning.stored_target && commit.trajectories >= input.run.trajectories;
  if (damage) display.warn(*damage + ". Falling back to the checkpoint before.");
  display.say(fmt::format("{} {} on {}×{} ranks of {} thread{}, seed {}, {}", size_name(input.size),
                          input.action.model, geometry.block().grid[0], geometry.block().grid[1],
                          thread_count(), thread_count() > 1 ? "s" : "", *beginning.provenance.input.run.seed,
                          resumes ? fmt::format("resuming after trajectory {}", commit.trajectories)
                                  : "starting from " + beginning.provenance.origin));
  Session session(std::move(beginning), geometry, lock, pacer, display);
  const bool had_excess = resumes && session.writer().recover();
  if (damage) on_root(ranks, [&] { fs::remove(folder.checkpoint()); });
  if (!resumes || had_excess || damage || is_cut_short) session.checkpoint();
  pacer.checkpointed(session.writer().rewrite_seconds());
  return session.work(show_recipe);
}

}  // namespace leapfield

// leapfield submit
#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/study_options.hpp"
#include "run/placement.hpp"
#include "run/preflight.hpp"
#include "run/scheduler.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

struct Arguments {
  StudyOptions study;
  JobRequest job;
  bool dry_run = false;
  bool json = false;
};

void submit(const Arguments& arguments) {
  const Study study = arguments.study.read();
  const Job job = make_job(arguments.job, study, arguments.study.input, arguments.study.overrides);
  print_warnings(check_study(study, arguments.job.total_ranks()));
  std::string reply;
  if (!arguments.dry_run) {
    reserve_folders(study);
    reply = submit_job(job, arguments.job.scheduler);
  }
  if (arguments.json) {
    return print_json(
        {{"script", job.script.string()}, {"text", job.text}, {"jobs", job.parts}, {"reply", reply}});
  }
  if (arguments.dry_run) return print_result(job.text);
  print_result(fmt::format("{}The script and the logs are in {}.\nFollow it with: leapfield status {}\n",
                           reply, job.script.parent_path().string(), shell_word(study.output.string())));
}

}  // namespace

Command submit_command() {
  const auto arguments = std::make_shared<Arguments>();
  JobRequest& job = arguments->job;
  return {
      .name = "submit",
      .summary = "Write and submit a job that queues itself again until the run is complete",
      .example =
          "leapfield submit input/cluster.toml --scheduler slurm --nodes 4 --ranks 128 --threads 4 --time "
          "24h",
      .options = arguments->study.with({
          {.name = "--scheduler",
           .target = &job.scheduler,
           .help = "The batch system",
           .choices = {"slurm", "pbs"},
           .is_required = true},
          {"--nodes", &job.nodes, "Nodes of each job (1)", "N"},
          {"--ranks", &job.ranks, "Ranks of each job, over all its nodes (one a node)", "N"},
          {"--threads", &job.threads, "Threads of each rank (1)", "N"},
          {"--time", &job.time, "Time limit of each job (run.walltime, or 12 hours)", "DURATION"},
          {"--partition", &job.partition, "Slurm's partition, or PBS's queue", "NAME"},
          {"--account", &job.account, "The account to charge", "NAME"},
          {"--launcher", &job.launcher, "What starts the ranks, such as 'srun --mpi=pmix' (mpirun)",
           "COMMAND"},
          {"--setup", &job.setup, "A line to run first, such as 'module load openmpi'; may be repeated",
           "LINE"},
          {"--jobs", &job.jobs, "Most jobs in the array of a scan (1000)", "N"},
          {"--template", &job.template_file, "A template of your own, instead of the one from jobs/", "FILE"},
          {"--dry-run", &arguments->dry_run, "Print the script; write and submit nothing"},
          json_option(arguments->json),
      }),
      .execute = [arguments](const Communicator& world) { on_root(world, [&] { submit(*arguments); }); }};
}

}  // namespace leapfield

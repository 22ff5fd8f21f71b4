#include <poll.h>

#include <algorithm>
#include <deque>

#include "base/limits.h"
#include "run/drawing.h"
#include "run/job_lines.h"
#include "run/plan/collisions.h"
#include "run/plan/folder.h"
#include "run/plan/inputs.h"
#include "run/runner.h"

namespace glshot {
namespace {

// How far reading runs ahead: of the workers, and of the answers, which a slow job holds back.
constexpr size_t kTasksPerWorker = 4;
constexpr size_t kMostUnanswered = 1024;

bool overlap(const std::vector<uint64_t>& sorted, const std::vector<uint64_t>& others) {
  return std::ranges::any_of(others, [&](uint64_t identity) { return std::ranges::binary_search(sorted, identity); });
}

// Fills in what the line itself says of the job, as far as it can before it throws.
void readHeader(Job& job, const OutputOptions& options) {
  const Location line = Location::ofFile(job.label);
  if (job.input.jobLine.size() > limits::kJsonBytes) {
    job.input.jobLine.clear();  // or its answer would copy it
    throw badInput(line, "the job is larger than the limit of {} MiB", limits::kJsonBytes / limits::kMebibyte);
  }
  JobHeader header;
  ErrorList errors;
  errors.attempt([&] { readJobHeader(job.input, header); });
  job.id = header.id;
  if (!header.scene.empty()) {
    job.label = header.scene;
    job.name = resolvePath({}, header.scene).stem();
  }
  errors.throwIfAny();
  if (header.output) std::ranges::replace(*header.output, '\\', '/');
  job.destination = chooseDestination(header.output ? header.output : options.path, options.format,
                                      header.output ? InputCount::OneFile : InputCount::Several, line);
  if (job.destination.stem.before == "-" && job.destination.kind == Destination::Kind::Stream) {
    throw badInput(line, "a job cannot write to standard output, which carries the answers");
  }
}

// Jobs run side by side, yet give the files that they would give one after another.
class Batch {
 public:
  Batch(const Run& run, const std::string& file)
      : run_(run),
        lines_(file),
        reporting_(run.makeReporters()),
        pool_(run.options, run.makeSink, workersFor(run.options)) {}

  Status run() {
    pollfd input{lines_.descriptor(), POLLIN};
    if (poll(&input, 1, 0) == 0) pool_.warmUp();
    while (true) {
      startReadyJobs();
      answerFinishedJobs();
      const bool wantsMore = acceptLines();
      if (entries_.empty() && lines_.hasEnded()) break;
      if (!entries_.empty() && pool_.unfinished() == 0) continue;  // a bad line, or a job that can now start
      if (pool_.step(wantsMore && !lines_.hasEnded() ? lines_.descriptor() : -1)) lines_.receive();
    }
    if (linesSeen_ == 0) throw badInput({}, "there are no jobs: give one JSON object a line");
    return reporting_.finish();
  }

 private:
  struct Entry {
    PlannedJob planned;
    bool isPlanned = false;
    std::vector<uint64_t> writes;            // sorted
    std::vector<uint64_t> writtenMeanwhile;  // by earlier jobs that were unfinished when its planning began
    std::optional<Drawing> drawing;
    bool isRetired = false;
  };

  // Returns whether it stopped for want of a line.
  bool acceptLines() {
    const size_t ahead = kTasksPerWorker * pool_.mostWorkers();
    while (entries_.size() < kMostUnanswered && entries_.size() - started_ < ahead && pool_.unfinished() < ahead) {
      std::optional<Input> line = lines_.next();
      if (!line) return true;
      if (linesSeen_++ % run_.options.shard.count == run_.options.shard.index) accept(std::move(*line));
    }
    return false;
  }

  void accept(Input line) {
    Entry& entry = entries_.emplace_back();
    Job& job = entry.planned.job;
    job.label = fmt::format("{}:{}", line.path, line.jobLineNumber);
    job.name = fmt::format("job_{}", line.jobLineNumber);
    job.input = std::move(line);
    try {
      readHeader(job, run_.options.output);
      plan(entry);
    } catch (const Error& error) {
      entry.planned.plan.errors = error.diagnostics();
      entry.isPlanned = true;
    }
  }

  void plan(Entry& entry) {
    entry.isPlanned = false;
    entry.writtenMeanwhile.clear();
    pool_.plan(entry.planned.job, [&entry](TaskEnd end) {
      entry.planned.plan = std::move(end.plan);
      entry.writes = outputIdentities(entry.planned);
      entry.isPlanned = true;
    });
  }

  // Lets the jobs that have not started know what those that have just finished wrote.
  void retireFinishedJobs() {
    for (size_t index = 0; index < started_; ++index) {
      Entry& done = entries_[index];
      if (done.isRetired || !done.drawing || !done.drawing->isFinished()) continue;
      done.isRetired = true;
      for (size_t later = started_; later < entries_.size(); ++later) {
        std::ranges::copy(done.writes, std::back_inserter(entries_[later].writtenMeanwhile));
      }
    }
  }

  [[nodiscard]] bool mustWait(const Entry& entry) const {
    return std::any_of(entries_.begin(), entries_.begin() + started_, [&](const Entry& earlier) {
      return !earlier.isRetired &&
             (overlap(earlier.writes, entry.planned.plan.reads) || overlap(earlier.writes, entry.writes) ||
              overlap(entry.writes, earlier.planned.plan.reads));
    });
  }

  void startReadyJobs() {
    for (retireFinishedJobs(); started_ < entries_.size(); ++started_) {
      Entry& entry = entries_[started_];
      if (!entry.isPlanned || mustWait(entry)) return;
      if (overlap(entry.planned.plan.reads, entry.writtenMeanwhile)) return plan(entry);
      refuseCollisions({&entry.planned, 1}, PathUse::Output, inputFolders_);
      entry.drawing.emplace(entry.planned, entries_.size() == 1, pool_, reporting_);
    }
  }

  void answerFinishedJobs() {
    for (retireFinishedJobs(); started_ > 0 && entries_.front().isRetired; --started_) {
      if (std::optional<Drawing>& drawing = entries_.front().drawing) reporting_.report(drawing->takeResult());
      entries_.pop_front();
    }
  }

  const Run& run_;
  JobLines lines_;
  Reporting reporting_;
  std::deque<Entry> entries_;  // the unanswered jobs, in order
  size_t started_ = 0;         // how many of them have a drawing; they start in order
  int64_t linesSeen_ = 0;
  InputFolders inputFolders_;  // of all the jobs that have started
  Pool pool_;
};

}  // namespace

Status runBatch(const Run& run, const std::string& file) {
  if (run.options.watch) throw badInput({}, "batch has no --watch: each job sees its files as they are then");
  if (!run.options.match.empty() && !run.options.isFromProject("match"))
    throw badInput({}, "batch has no use for --match: each job names its scene");
  for (const auto& [sampler, path] : run.options.overrides.textures) {
    if (isTextureFolder(sampler, path))
      throw badInput({}, "--texture {}={}: batch takes a file here; write one job for each image", sampler, path);
  }
  keepPipes(run.options.overrides, {}, run.options.timeoutSeconds);
  return Batch(run, file).run();
}

}  // namespace glshot

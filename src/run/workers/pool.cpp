#include "run/workers/pool.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>

#include "base/machine.h"
#include "base/parallel.h"
#include "run/output/leftovers.h"
#include "run/plan/shares.h"
#include "run/report/terminal.h"
#include "run/workers/worker.h"

namespace glshot {
namespace {

// No more than a worker's SceneStore is likely to hold.
constexpr size_t kPlansRemembered = 256;
// Each has a context and textures of its own in the GPU's memory, and they only take turns on it. The other CPUs go to
// their threads, which encode and compare.
constexpr int kMostWorkersOnGpu = 4;

}  // namespace

int workersFor(const RunOptions& options) {
  if (options.jobs) return *options.jobs;
  const bool sharesGpu = options.device != "software" && canOpenGpu("/");
  return sharesGpu ? std::min(allowedCpus(), kMostWorkersOnGpu) : allowedCpus();
}

Pool::Pool(const RunOptions& options, const SinkFactory& makeSink, int mostWorkers)
    : options_(options), makeSink_(makeSink), mostWorkers_(mostWorkers) {}

Pool::~Pool() {
  // A runaway shader blocks the driver's teardown, so workers are never asked to leave.
  for (Worker& worker : workers_) worker.process.kill();
  for (Worker& worker : workers_) stop(worker);
}

void Pool::warmUp() {
  if (workers_.empty()) startWorker();
}

void Pool::expectJobs(size_t count) {
  constexpr size_t kManyJobs = 8;
  hasToldOfWait_ = false;
  // With few jobs for each worker, the longest would end alone, on its share of the CPUs.
  if (count < kManyJobs * mostWorkers_) threadsPerShare_ = 4;
}

void Pool::plan(Job& job, std::function<void(TaskEnd)> ended) {
  job.serial = ++serials_;
  queue_.push_back({.job = &job, .ended = std::move(ended)});
}

size_t Pool::unfinished() const {
  size_t count = queue_.size();
  for (const Worker& worker : workers_) count += worker.tasks.size();
  return count;
}

void Pool::startWorker() {
  const int sharers = std::clamp<size_t>(unfinished(), 1, mostWorkers_);
  const int threads = std::min(allowedCpus(), threadsPerShare_ * ((allowedCpus() + sharers - 1) / sharers));
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  Descriptor ours(ends[0]);
  Descriptor theirs(ends[1]);
  checked(fcntl(ours.get(), F_SETFL, O_NONBLOCK), "fcntl");
  Heartbeat::Shared heartbeat = Heartbeat::makeShared();
  Child process = Child::fork([&]() -> int {
    InterruptionGuard::restoreSignals();
    serveTasks(options_, makeSink_, threads, Channel(std::move(theirs)), *heartbeat);
  });
  workers_.push_back({std::move(process), Channel(std::move(ours)), std::move(heartbeat)});
}

void Pool::dispatch() {
  for (Worker& worker : workers_) {
    if (!queue_.empty() && worker.tasks.empty()) handOut(worker);
  }
  while (!queue_.empty() && std::ssize(workers_) < mostWorkers_) {
    startWorker();
    handOut(workers_.back());
  }
  for (Worker& worker : workers_) {
    if (mayQueueBehind(worker)) handOut(worker);
  }
}

// A second order saves the worker from waiting for the parent, but must not be held up by a long first one while
// another worker could do it.
bool Pool::mayQueueBehind(const Worker& worker) const {
  if (worker.tasks.size() != 1 || queue_.size() < 2 * workers_.size()) return false;
  const std::optional<VariantPlan>& current = worker.tasks.front().variant;
  return !current || (queue_.front().variant && countFrames(*current) == 1);
}

void Pool::handOut(Worker& worker) {
  // Among the next few, prefer a scene that this worker has loaded already. A lone worker keeps to the order.
  const auto near = queue_.begin() + std::min(queue_.size(), 2 * workers_.size() - 1);
  auto chosen = std::find_if(queue_.begin(), near, [&](const QueuedTask& task) {
    return !task.variant || std::ranges::find(worker.planned, task.job->serial) != worker.planned.end();
  });
  if (chosen == near) chosen = queue_.begin();
  if (worker.tasks.empty()) worker.heartbeat->beat();
  const QueuedTask& task = worker.tasks.emplace_back(std::move(*chosen));
  queue_.erase(chosen);
  worker.channel.send(Task{*task.job, task.variant});
  if (!task.variant) worker.planned.push_back(task.job->serial);
  if (worker.planned.size() > kPlansRemembered) worker.planned.pop_front();
}

// Tells of a long wait, and ends one past --timeout. Returns the seconds until either could next be due.
double Pool::superviseWait(Worker& worker) {
  const bool isResting = worker.heartbeat->isResting();
  const double silent = worker.heartbeat->secondsSilent();
  const double allowed = options_.timeoutSeconds > 0 ? options_.timeoutSeconds : HUGE_VAL;
  if (!hasToldOfWait_ && silent >= kSecondsBeforeNotice) {
    const QueuedTask& task = worker.tasks.front();
    if (isResting) {
      printWaitNotice(task.job->label, "its pictures to be written or compared", std::nullopt);
    } else {
      printWaitNotice(task.job->label,
                      task.variant ? "its shaders to compile or a frame to be drawn" : "its files to load",
                      options_.timeoutSeconds);
    }
    hasToldOfWait_ = true;
  }
  worker.timedOut = !isResting && silent >= allowed;
  if (worker.timedOut) worker.process.kill();
  return std::min(hasToldOfWait_ ? HUGE_VAL : kSecondsBeforeNotice - silent,
                  isResting || worker.timedOut ? allowed : allowed - silent);
}

bool Pool::step(int descriptor) {
  dispatch();
  double mostSeconds = 3600;
  std::vector<pollfd> watched{{descriptor, POLLIN}, {InterruptionGuard::descriptor(), POLLIN}};
  for (Worker& worker : workers_) {
    if (!worker.tasks.empty() && !worker.timedOut) mostSeconds = std::min(mostSeconds, superviseWait(worker));
    const short events = worker.channel.hasUnsent() ? POLLIN | POLLOUT : POLLIN;
    watched.push_back({worker.channel.descriptor(), events});
  }
  if (poll(watched.data(), watched.size(), static_cast<int>(std::ceil(mostSeconds * 1000))) < 0 && errno != EINTR)
    checked(-1, "poll");
  throwIfInterrupted();

  auto events = watched.begin() + 2;
  for (auto worker = workers_.begin(); worker != workers_.end(); ++events) {
    const bool isAlive = events->revents == 0 || listenTo(*worker);
    if (!isAlive) bury(*worker);
    worker = isAlive ? std::next(worker) : workers_.erase(worker);
  }
  // The caller may now spend time on reports, and workers should not idle through it.
  dispatch();
  return watched[0].revents != 0;
}

bool Pool::listenTo(Worker& worker) {
  worker.channel.flush();
  const bool isAlive = worker.channel.receive();
  for (Reply reply; worker.channel.next(reply);) {
    QueuedTask& task = worker.tasks.front();
    if (auto* picture = std::get_if<PictureResult>(&reply)) {
      if (task.variant) task.pictureDone(*task.variant, std::move(*picture));
      continue;
    }
    const auto ended = std::move(task.ended);
    worker.tasks.pop_front();
    ++worker.tasksEnded;
    ended(std::get<TaskEnd>(std::move(reply)));
  }
  return isAlive;
}

Ending Pool::stop(Worker& worker) {
  worker.process.kill();
  const Ending ending = worker.process.wait();
  Leftovers leftovers;
  for (const QueuedTask& task : worker.tasks) {
    if (task.variant) leftovers.add(*task.variant);
  }
  leftovers.remove();
  return ending;
}

void Pool::bury(Worker& worker) {
  const Ending ending = stop(worker);
  throwIfInterrupted();
  if (ending.signal == SIGPIPE) throw Interrupted{SIGPIPE};  // nobody reads the pictures any more

  // A worker that died between tasks is no task's fault. One that never ended any is, or it would be tried for ever.
  const bool wasBetweenTasks = worker.tasksEnded > 0 && worker.heartbeat->tasksBegun() == worker.tasksEnded;
  const size_t blamed = worker.tasks.empty() || wasBetweenTasks ? 0 : 1;
  for (; worker.tasks.size() > blamed; worker.tasks.pop_back()) queue_.push_front(std::move(worker.tasks.back()));
  if (blamed == 0) return;

  const QueuedTask& task = worker.tasks.front();
  const Location where = Location::ofFile(task.job->label);
  const Error error =
      worker.timedOut
          ? environmentFailure(where, "timed out: no frame within {} s; look for an endless loop, or raise --timeout",
                               options_.timeoutSeconds)
          : environmentFailure(where, "the worker process crashed: it {}", ending.describe());
  task.ended({.plan = {.errors = error.diagnostics()}});
}

}  // namespace glshot

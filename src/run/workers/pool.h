#pragma once

#include <deque>
#include <functional>
#include <list>
#include <optional>

#include "base/child.h"
#include "base/interruption.h"
#include "run/output/sink.h"
#include "run/workers/heartbeat.h"
#include "run/workers/wire.h"

namespace glshot {

// A task, and who hears of it. The job must stay in place until `ended` has been called.
struct QueuedTask {
  const Job* job = nullptr;
  std::optional<VariantPlan> variant;
  std::function<void(const VariantPlan&, PictureResult)> pictureDone;
  std::function<void(TaskEnd)> ended;  // called exactly once, also after a crash or a time-out
};

// --jobs, or else one for each CPU, but no more than one GPU is worth.
int workersFor(const RunOptions& options);

// The parent's side of the worker processes. They start as work needs them, and one that dies is replaced.
class Pool {
 public:
  // The first two must outlive it.
  Pool(const RunOptions& options, const SinkFactory& makeSink, int mostWorkers);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  // Starts a worker before there is work for it.
  void warmUp();

  // Before each round of a run.
  void expectJobs(size_t count);

  // Gives the job its serial and has it planned.
  void plan(Job& job, std::function<void(TaskEnd)> ended);
  void draw(QueuedTask task) { queue_.push_back(std::move(task)); }

  // Hands out work, sleeps until something happens, and calls whoever waits for it. Returns
  // whether `descriptor`, if there is one, can be read. Throws Interrupted.
  bool step(int descriptor = -1);

  [[nodiscard]] size_t unfinished() const;
  [[nodiscard]] int mostWorkers() const { return mostWorkers_; }

 private:
  struct Worker {
    Child process;
    Channel channel;
    Heartbeat::Shared heartbeat;
    std::deque<QueuedTask> tasks;  // the first is being done
    std::deque<uint64_t> planned;  // the serials of the latest jobs that it loaded
    size_t tasksEnded = 0;
    bool timedOut = false;
  };

  void startWorker();
  void dispatch();
  [[nodiscard]] bool mayQueueBehind(const Worker& worker) const;
  void handOut(Worker& worker);
  double superviseWait(Worker& worker);
  bool listenTo(Worker& worker);
  void bury(Worker& worker);
  static Ending stop(Worker& worker);

  const RunOptions& options_;
  const SinkFactory& makeSink_;
  int mostWorkers_;
  bool hasToldOfWait_ = false;
  int threadsPerShare_ = 1;
  InterruptionGuard guard_;
  uint64_t serials_ = 0;
  std::deque<QueuedTask> queue_;
  std::list<Worker> workers_;
};

}  // namespace glshot

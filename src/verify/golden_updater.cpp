#include <algorithm>

#include "base/file.h"
#include "base/limits.h"
#include "verify/report/reporters.h"

namespace glshot {
namespace {

void refuseIfAnotherOwns(Verdict& verdict, const Job& job) {
  const auto origin = readOrigin(verdict.golden);
  const auto owner = origin ? otherOwner(*origin, job.input.path) : std::nullopt;
  if (!owner) return;
  verdict.outcome = Outcome::Error;
  verdict.errors = {
      {Status::BadInput,
       {job.input.path},
       fmt::format("{} is the golden of another scene, {}, and is not replaced; for one scene of a suite, give the "
                   "suite's folder and --match, or else use another --golden folder, or delete this golden",
                   verdict.golden, owner->string())}};
  verdict.message = textOf(verdict.errors);
}

bool isSound(const JobResult& result) {
  return result.outcome() != Outcome::Error && std::ranges::none_of(result.verdicts, &Verdict::failedExpectation);
}

class GoldenUpdater : public Reporter {
 public:
  explicit GoldenUpdater(const StagingFolder& staging) : staging_(staging) {}

  void settle(JobResult& result) override {
    for (Verdict& verdict : result.verdicts) {
      if (verdict.update == Update::Staged) refuseIfAnotherOwns(verdict, result.job);
    }
    const bool sound = isSound(result);
    for (Verdict& verdict : result.verdicts) {
      if (verdict.update == Update::Staged) {
        if (sound && result.errors.empty()) install(verdict, result);
        std::error_code ignored;
        std::filesystem::remove(staging_.placeFor(verdict.golden), ignored);
      }
      if (!verdict.golden.empty() && (verdict.outcome == Outcome::Missing || verdict.outcome == Outcome::Mismatch)) {
        verdict.message += "\nnot updated, because the scene has an error or a failed expect";
      }
    }
  }

 private:
  void install(Verdict& verdict, JobResult& result) const try {
    writeFile(verdict.golden, readFile(staging_.placeFor(verdict.golden), limits::kImageFileBytes));
    result.outputs.push_back({{verdict.golden}, {0, 1}});
    verdict.update = Update::Written;
    verdict.outcome = Outcome::Ok;
    verdict.message.clear();
  } catch (const Error& error) {
    result.errors = error.diagnostics();
    result.errors.front().status = Status::Environment;
  }

  const StagingFolder& staging_;
};

}  // namespace

std::unique_ptr<Reporter> makeGoldenUpdater(const StagingFolder& staging) {
  return std::make_unique<GoldenUpdater>(staging);
}

}  // namespace glshot

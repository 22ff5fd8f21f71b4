#include "verify/eval.h"

#include "glsl/calls/calls.h"
#include "glsl/values.h"
#include "run/report/json.h"
#include "run/report/reporters.h"
#include "run/report/terminal.h"
#include "run/runner.h"

// The expressions become a scene of calls, which a worker draws like any other. Their values come back as the message
// of its one verdict.
namespace glshot {
namespace {

class ValueSink : public Sink {
 public:
  ValueSink(const Scene& scene, bool isJson) : scene_(scene), isJson_(isJson) {}

  std::vector<PictureResult> prepare(RenderRequest& request) override {
    request.probe = true;
    return {};
  }

  void process(Delivery& delivery) override {
    Verdict& verdict = delivery.result.verdict.emplace();
    for (const auto& [index, channels] : delivery.frame.probed)
      verdict.add(Outcome::Ok, lineOf(scene_.expectations[index], channels));
  }

 private:
  [[nodiscard]] std::string lineOf(const Expectation& check, std::span<const double> channels) const {
    const auto& [text, type] = check.call.value();
    const std::optional<std::vector<double>> value = valueOfCall(*type, channels);
    if (!value) throw badInput(check.where, "this discards the fragment, so it has no value");
    if (!isJson_) return glsl::glslText(*type, *value);
    return fmt::format(R"({{"expression":{},"type":"{}","value":{}}})", jsonString(text), type->describe(),
                       glsl::jsonText(*type, *value));
  }

  const Scene& scene_;
  bool isJson_;
};

class ValueReporter : public Reporter {
 public:
  void report(const JobResult& result) override {
    for (const Verdict& verdict : result.verdicts) printResult(verdict.message);
  }
};

}  // namespace

Status evaluateExpressions(RunOptions options) {
  // The lines of --json are values here, and not the results of inputs.
  const bool isJson = std::exchange(options.json, false);
  options.inputs = {std::string(kExpressionsName)};
  const auto makeSink = [&](const SinkContext& context) { return std::make_unique<ValueSink>(context.scene, isJson); };
  const auto makeReporters = [&] {
    Reporters reporters = commonReporters(options);
    reporters.push_back(std::make_unique<ValueReporter>());
    return reporters;
  };
  return runInputs({options, makeSink, PathUse::None, makeReporters});
}

}  // namespace glshot

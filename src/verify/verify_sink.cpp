#include "verify/verify_sink.h"

#include <algorithm>
#include <future>

#include "base/text.h"
#include "verify/expectations.h"
#include "verify/golden_record.h"
#include "verify/report/report_images.h"

namespace glshot {
namespace {

std::optional<ImageFile> readGolden(const std::string& path) {
  if (isGone(path)) return std::nullopt;
  return ImageFile::read(path);
}

class VerifySink : public Sink {
 public:
  VerifySink(const SinkContext& context, const VerifyOptions& options, const StagingFolder* staging)
      : context_(context), options_(options), staging_(staging), expectationFrames_(expectationFrames(context.scene)) {
    startFirstGolden();
    renderer_ = context.engine.driver().renderer;
    if (staging_ && options.run.shard.count > 1 && !expectationsHold()) staging_ = nullptr;
  }

  std::vector<PictureResult> prepare(RenderRequest& request) override {
    request.probe = !expectationFrames_.empty();
    // A scene with nothing to look at is not drawn, but a mistake in it is still an error.
    if (!request.probe && firstPath_.empty() && options_.only.isEmpty()) context_.engine.check(context_.scene);
    for (size_t size = 0; size < request.frames.size(); ++size) {
      const SizePlan& sizePlan = context_.variant.sizes[size];
      std::erase_if(request.frames[size], [&](int frame) { return !wantsGolden(sizePlan, frame) && !expects(frame); });
    }
    return {};
  }

  void process(Delivery& delivery) override {
    const Frame& frame = delivery.frame;
    const SizePlan& sizePlan = context_.variant.sizes[frame.sizeIndex];
    Verdict& verdict = delivery.result.verdict.emplace();
    verdict.name = sizePlan.name.at(frame.number);
    for (const auto& [message, mark] : failedExpectations(context_.scene, frame)) {
      verdict.add(Outcome::Mismatch, message);
      if (mark) verdict.marks.push_back(*mark);
      verdict.failedExpectation = true;
    }
    std::optional<ImageFile> golden;
    if (wantsGolden(sizePlan, frame.number)) {
      verdict.golden = findGolden(verdict.name);
      golden = checkGolden(verdict, frame.image, delivery.threads);
    }
    if (verdict.outcome == Outcome::Ok) return;
    if (staging_ && verdict.outcome != Outcome::Error && !verdict.failedExpectation) stage(verdict, delivery);
    if (const auto& folder = options_.reports.pageFolder) {
      writeReportImages(*folder, verdict, golden ? ShownImage(*golden) : ShownImage(), frame.image,
                        context_.scene.tolerance, delivery.threads);
    }
  }

  [[nodiscard]] bool concerns(size_t sizeIndex, int frame) const override {
    return options_.only.selects(context_.variant.sizes[sizeIndex].name.at(frame));
  }

  [[nodiscard]] bool showsFindings() const override { return options_.reports.pageFolder.has_value(); }

  void showFinding(const JobFinding& finding, const Image& picture) override {
    Verdict verdict{.name = finding.name()};
    writeReportImages(options_.reports.pageFolder.value(), verdict, {}, picture, {}, 1);
  }

 private:
  [[nodiscard]] bool expects(int frame) const { return std::ranges::binary_search(expectationFrames_, frame); }

  [[nodiscard]] bool wantsGolden(const SizePlan& sizePlan, int frame) const {
    return context_.variant.hasGolden(frame) && (options_.only.selects(sizePlan.name.at(frame)));
  }

  // Where none of the folders has it, the place in the first.
  [[nodiscard]] std::string findGolden(const std::string& name) const {
    const std::vector<std::string> paths = options_.pathsOfGolden(name);
    const auto found = std::ranges::find_if_not(paths, isGone);
    return found == paths.end() ? paths.front() : *found;
  }

  // The first is decoded while its frame is drawn, and the others while later frames are.
  void startFirstGolden() {
    for (const SizePlan& sizePlan : context_.variant.sizes) {
      for (int frame = sizePlan.frames.first; frame < sizePlan.frames.end(); ++frame) {
        if (!wantsGolden(sizePlan, frame)) continue;
        firstPath_ = findGolden(sizePlan.name.at(frame));
        firstGolden_ = std::async(std::launch::async, readGolden, firstPath_);
        return;
      }
    }
  }

  // A shard must not update its frames when an expectation fails in another shard's.
  [[nodiscard]] bool expectationsHold() const {
    if (expectationFrames_.empty()) return true;
    bool hold = true;
    const RenderRequest request{.frames = std::vector(context_.scene.sizes.size(), expectationFrames_), .probe = true};
    const auto check = [&](const Frame& frame) {
      hold &= failedExpectations(context_.scene, frame).empty();
      context_.beat();
    };
    context_.engine.render(context_.scene, request, {check, context_.beat});
    return hold;
  }

  std::optional<ImageFile> checkGolden(Verdict& verdict, const Image& actual, int threads) {
    std::optional<ImageFile> golden;
    const std::optional<GoldenRecord> record = readRecord(verdict.golden);
    try {
      if (record) requireOwn(*record, verdict.golden);
      if (isInvisible(actual)) {
        throw badInput(Location::ofFile(context_.job.input.path),
                       "{} holds colour but is wholly transparent, so it would pass whatever changed; "
                       "write an alpha of 1, or set \"opaque\": true (--opaque)",
                       verdict.name);
      }
      golden = verdict.golden == firstPath_ ? firstGolden_.get() : readGolden(verdict.golden);
    } catch (const Error& error) {
      if (error.status() != Status::BadInput) throw;
      verdict.fail(error);
      return std::nullopt;
    }
    if (!golden) {
      verdict.pixelDigest = digestOfPixels(actual);
      verdict.add(Outcome::Missing, "there is no golden " + verdict.golden);
      return std::nullopt;
    }
    verdict.comparison = compareImages(golden->image, actual, context_.scene.tolerance, threads);
    if (!verdict.comparison->passed) {
      verdict.add(Outcome::Mismatch, explainFailure(*verdict.comparison, context_.scene.tolerance));
      if (record && record->renderer != renderer_) {
        verdict.add(Outcome::Mismatch, fmt::format("the golden was drawn by the renderer \"{}\", and this by \"{}\"",
                                                   record->renderer, renderer_));
      }
    }
    return golden;
  }

  void requireOwn(const GoldenRecord& record, const std::string& golden) const {
    if (record.scene == context_.job.recordedScene || isGone(record.scene)) return;
    throw badInput(Location::ofFile(context_.job.input.path),
                   "{} is the golden of another scene, {}; rename one of the two, use another --golden folder, or "
                   "delete this golden",
                   golden, record.scene.lexically_proximate(realPath(".")).string());
  }

  void stage(Verdict& verdict, const Delivery& delivery) const {
    const Size size = delivery.frame.image.size;
    const Overrides& overrides = options_.run.overrides;
    const GoldenRecord record{.renderer = renderer_,
                              .scene = context_.job.recordedScene,
                              .image = context_.job.imageName,
                              .variant = context_.variant.suffix,
                              .size = fmt::format("{}x{}", size.width, size.height),
                              .frame = delivery.frame.number,
                              .framesFromOptions = overrides.frames || overrides.duration || overrides.firstFrame};
    const std::string destination = options_.pathsOfGolden(verdict.name).front();
    writeImage(staging_->placeFor(destination), delivery.frame.image,
               {.tags = tagsOf(record, destination), .threads = delivery.threads, .favoursReading = true});
    verdict.update = Update::Staged;
  }

  SinkContext context_;
  const VerifyOptions& options_;
  const StagingFolder* staging_;
  std::vector<int> expectationFrames_;
  std::string renderer_;
  std::string firstPath_;
  std::future<std::optional<ImageFile>> firstGolden_;
};

}  // namespace

std::unique_ptr<Sink> makeVerifySink(const SinkContext& context, const VerifyOptions& options,
                                     const StagingFolder* staging) {
  return std::make_unique<VerifySink>(context, options, staging);
}

}  // namespace glshot

#pragma once

#include <set>
#include <string>
#include <vector>

#include "run/plan/job.h"

// The files that a report holds for one failure: STEM.expected.png, STEM.actual.png, STEM.diff.png and STEM.pixels.js.
namespace glshot {

constexpr std::string_view kReportImageFolder = "images";

// A picture with the file that it was decoded from, which a report can copy instead of encoding the picture again.
struct ImageFile {
  Image image;
  std::string bytes;  // empty for one that has no file of its own

  static ImageFile read(const Path& path);
};

// From a verdict's name. It needs no escaping in a URL, and no two names share one.
std::string reportStem(std::string_view name);

// Which of "expected", "actual" and "diff" a failure has.
std::vector<std::string> reportPicturesOf(const Verdict& verdict);

// The names of the files that writeReportImages leaves in the image folder.
std::set<std::string> reportFilesOf(const Verdict& verdict);

// Whether a file is named like these. Nothing else in a report's folder is ever deleted.
bool isReportFile(const Path& file);

// Refers to one side of a failure. Empty where there is no such picture.
struct ShownImage {
  const Image* image = nullptr;
  std::string_view file;

  ShownImage() = default;
  ShownImage(const Image& drawn) : image(&drawn) {}
  ShownImage(const ImageFile& stored) : image(&stored.image), file(stored.bytes) {}
};

// For a finished verdict, in which it sets hasReportImages.
void writeReportImages(const Path& reportFolder, Verdict& verdict, ShownImage expected, ShownImage actual,
                       const Tolerance& tolerance, int threads);

// The same for a file that has nothing to be compared with. One that cannot be read is listed without its picture.
void writeLoneReportImage(const Path& reportFolder, Verdict& verdict, const Path& file);

}  // namespace glshot

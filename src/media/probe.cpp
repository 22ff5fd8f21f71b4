#include "media/probe.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/limits.h"
#include "base/text.h"
#include "image/codecs/bytes.h"
#include "media/ffmpeg.h"

namespace glshot {
namespace {

using namespace std::string_view_literals;

// A line of ffprobe's: "stream|index=0|width=640|disposition:attached_pic=0".
class Record {
 public:
  explicit Record(std::string_view line) : kind_(line.substr(0, line.find('|'))) {
    for (const std::string_view field : split(line, '|')) {
      const std::string_view key = field.substr(0, field.find('='));
      if (key != field) values_[lowerCase(key.substr(key.rfind(':') + 1))] = field.substr(key.size() + 1);
    }
  }

  [[nodiscard]] const std::string& kind() const { return kind_; }
  [[nodiscard]] std::string text(const std::string& key) const { return values_.contains(key) ? values_.at(key) : ""; }
  [[nodiscard]] std::optional<int64_t> number(const std::string& key) const {
    const std::string value = text(key);
    return value.empty() || value == "N/A" ? std::nullopt : std::optional<int64_t>(std::atoll(value.c_str()));
  }
  // Of "30/1" or "4:3". 0 if it is not known.
  [[nodiscard]] double ratio(const std::string& key) const {
    std::string value = text(key);
    std::ranges::replace(value, ':', '/');
    return typedRate(value).value_or(0);
  }

 private:
  std::string kind_;
  std::map<std::string, std::string> values_;
};

// The packets of one video stream, each of which is a frame.
struct Packets {
  std::vector<int64_t> stamps;
  std::vector<int64_t> keyStamps;
  std::vector<int64_t> decodeStamps;
  size_t count = 0;
  std::pair<int64_t, int64_t> last{INT64_MIN, 0};  // the latest frame's stamp and length

  void add(const Record& packet) {
    const std::string flags = packet.text("flags");
    const std::optional<int64_t> stamp = packet.number("pts");
    if (stamp && flags.starts_with('K')) keyStamps.push_back(*stamp);
    // An empty packet repeats the frame before it. An edit list discards frames that others only refer to.
    const bool isDiscarded = flags.find('D') != std::string::npos;
    if (stamp && !isDiscarded) last = std::max(last, {*stamp, packet.number("duration").value_or(0)});
    if (isDiscarded || packet.number("size") == 0) return;
    ++count;
    if (stamp) stamps.push_back(*stamp);
    if (const std::optional<int64_t> decoded = packet.number("dts")) decodeStamps.push_back(*decoded);
  }
};

// Sets the stream's stamps, unless the file lacks some or they start afresh, as in recordings that were joined. Returns
// the best that is known of each frame's time.
std::vector<int64_t> takeStamps(Packets& packets, VideoStream& video) {
  const bool isInOrder = std::ranges::is_sorted(packets.decodeStamps);
  if (packets.stamps.size() < packets.count || !isInOrder) {
    const bool isUsable =
        packets.decodeStamps.size() == packets.count &&
        std::ranges::adjacent_find(packets.decodeStamps, std::greater_equal()) == packets.decodeStamps.end();
    return isUsable ? packets.decodeStamps : std::vector<int64_t>{};
  }
  video.stamps = std::move(packets.stamps);
  video.keyStamps = std::move(packets.keyStamps);
  std::ranges::sort(video.stamps);
  std::ranges::sort(video.keyStamps);
  video.stamps.erase(std::unique(video.stamps.begin(), video.stamps.end()), video.stamps.end());
  // A recording can start with frames that refer to what it missed.
  if (!video.keyStamps.empty() && video.keyStamps.front() <= video.stamps.back())
    std::erase_if(video.stamps, [&](int64_t stamp) { return stamp < video.keyStamps.front(); });
  return video.stamps;
}

void readTimes(const Record& stream, Packets& packets, VideoStream& video) {
  constexpr double kCameraJitter = 0.004;
  constexpr double kAssumedRate = 25;  // as ffmpeg does
  const double statedRate = stream.ratio("r_frame_rate");
  const double frameSeconds = 1 / (statedRate > 0 ? statedRate : kAssumedRate);
  video.timeBase = stream.text("time_base");
  video.tick = stream.ratio("time_base");
  const std::vector<int64_t> stamps = takeStamps(packets, video);
  const int64_t first = video.stamps.empty() ? stream.number("start_pts").value_or(0) : video.stamps.front();
  video.firstSeconds = static_cast<double>(first) * video.tick;
  if (stamps.empty() || video.tick == 0) {
    video.times = FrameTimes::steady(packets.count, 1 / frameSeconds);
    return;
  }
  std::vector<double> edges;
  edges.reserve(stamps.size() + 1);
  for (const int64_t stamp : stamps) edges.push_back(static_cast<double>(stamp - stamps.front()) * video.tick);
  const auto [lastStamp, lastTicks] = packets.last;
  const bool isEndKnown = !video.stamps.empty() && lastTicks > 0;
  edges.push_back(isEndKnown ? static_cast<double>(lastStamp + lastTicks - first) * video.tick
                             : edges.back() + frameSeconds);
  video.times = FrameTimes::measured(std::move(edges), video.tick, kCameraJitter, statedRate);
}

void readColors(const Record& stream, bool isTurned, VideoStream& video) {
  using Matrix = YuvCoding::Matrix;
  const std::string matrix = stream.text("color_space");
  // Players guess the matrix from the size where the file does not name it.
  const bool isHighDefinition = stream.number("width") >= 1280 || stream.number("height") > 576;
  const bool isJpeg = video.pixelFormat.starts_with("yuvj");
  const bool isBt601 = matrix == "bt470bg" || matrix == "smpte170m" || matrix == "fcc" ||
                       (matrix == "unknown" && (isJpeg || !isHighDefinition));
  video.coding.matrix = matrix.starts_with("bt2020") ? Matrix::Bt2020 : isBt601 ? Matrix::Bt601 : Matrix::Bt709;
  video.coding.isFullRange = isJpeg || stream.text("color_range") == "pc";
  video.coding.isChromaAtLeft = !isTurned && stream.text("chroma_location").ends_with("left");

  const std::string primaries = stream.text("color_primaries");
  const std::string transfer = stream.text("color_transfer");
  if (primaries == "bt2020") video.colors.primaries = ColorCodes::kBt2020;
  if (primaries == "smpte432") video.colors.primaries = ColorCodes::kDisplayP3;
  if (transfer == "linear") video.colors.transfer = ColorCodes::kLinear;
  if (transfer == "smpte2084") video.colors.transfer = ColorCodes::kPq;
  if (transfer == "arib-std-b67") video.colors.transfer = ColorCodes::kHlg;
}

VideoStream readVideo(const Record& stream, Packets& packets, const Path& name) {
  VideoStream video{.index = static_cast<int>(stream.number("index").value_or(0)),
                    .pixelFormat = stream.text("pix_fmt")};
  const double pixelShape = stream.ratio("sample_aspect_ratio");
  const Size stored{static_cast<int>(stream.number("width").value_or(0)),
                    static_cast<int>(stream.number("height").value_or(0))};
  if (packets.count == 0) throw cannotReadClip(name, "the video has no frames");
  if (stored.area() == 0 || video.pixelFormat == "unknown")
    throw cannotReadClip(name,
                         fmt::format("ffmpeg cannot decode its picture, whose codec is {}", stream.text("codec_name")));
  // As in a browser, pixels that are not square make the picture larger, never smaller.
  video.size = {scaled(stored, std::max(pixelShape, 1.0)).width,
                scaled(stored, pixelShape > 0 ? std::max(1 / pixelShape, 1.0) : 1).height};
  if (video.size.area() > limits::kTexturePixels)
    throw cannotReadClip(name, pastPixelLimit(video.size, limits::kTexturePixels).what());
  const int64_t degrees = stream.number("rotation").value_or(0);
  if (std::abs(degrees) % 180 == 90) std::swap(video.size.width, video.size.height);
  if (stream.text("alpha_mode") == "1" && stream.text("codec_name").starts_with("vp") &&
      video.pixelFormat == "yuv420p") {
    video.decoder = stream.text("codec_name") == "vp8" ? "libvpx" : "libvpx-vp9";
    video.pixelFormat = "yuva420p";
  }
  readColors(stream, degrees != 0, video);
  readTimes(stream, packets, video);
  return video;
}

// The two containers whose early end ffprobe passes over. Ogg marks its last page.
bool isCutShort(const FileParts& file) {
  constexpr size_t kLargestOggPage = 65307;
  constexpr uint32_t kUnknownLength = 0x7FFF0000;  // and more: what programs write to a pipe
  const std::string start = file.read(0, 8);
  if (start.starts_with("RIFF")) {
    const uint32_t length = littleEndianAt<uint32_t>(start, 4);
    return length < kUnknownLength && length > file.size();
  }
  if (!start.starts_with("OggS")) return false;
  const std::string end = file.last(kLargestOggPage);
  const size_t page = end.rfind("OggS\0"sv);
  return page == std::string::npos || page + 5 >= end.size() || (end[page + 5] & 4) == 0;
}

// Decoders complain of harmless things too, so only the container's word counts here. A short last packet is no fault
// in a WAV file, which may not know its length.
void requireWholeContainer(std::span<const std::string> messages, const std::string& container, const Path& name) {
  for (const std::string& line : messages) {
    const auto says = [&](std::string_view text) { return line.find(text) != std::string_view::npos; };
    if (container == "wav" || !says("[" + container + " @")) continue;
    if (says("[error]") || says("Packet corrupt") || says("filesize and duration do not match"))
      throw damagedClip(name, line);
  }
}

// The lines that are no packets.
std::vector<Record> runProbe(const Path& file, const Path& name, std::map<int64_t, Packets>& packets) {
  const std::string entries =
      "packet=codec_type,stream_index,pts,dts,duration,size,flags:format=format_name:"
      "stream=index,codec_type,codec_name,width,height,sample_aspect_ratio,pix_fmt,color_range,color_space,"
      "color_primaries,color_transfer,chroma_location,r_frame_rate,time_base,start_pts,duration_ts:"
      "stream_side_data=rotation:stream_disposition=attached_pic:stream_tags=alpha_mode";
  Arguments arguments{"ffprobe", "-loglevel", "level+warning", "-of", "compact", "-show_entries", entries};
  append(arguments, inputArguments(file));
  Pipe output;
  Ffmpeg ffprobe(arguments, {.output = output.writing.get()}, name);
  output.writing = Descriptor();
  LineReader lines(std::move(output.reading));
  std::vector<Record> records;
  while (const std::optional<std::string> line = lines.next()) {
    if (line->starts_with("packet|codec_type=video")) {
      const Record packet(*line);
      packets[packet.number("stream_index").value_or(0)].add(packet);
    } else if (line->starts_with("stream|") || line->starts_with("format|")) {
      records.emplace_back(*line);
    }
  }
  const Ending ending = ffprobe.wait();
  if (!ending.succeeded() || records.empty()) throw ffprobe.failureToRead(ending);
  requireWholeContainer(ffprobe.messages(), records.back().text("format_name"), name);
  return records;
}

}  // namespace

bool isVideoOrSound(std::string_view start) {
  const auto has = [&](std::string_view text, size_t offset = 0) {
    return start.size() > offset && start.substr(offset).starts_with(text);
  };
  const auto hasAny = [&](std::initializer_list<std::string_view> texts, size_t offset = 0) {
    return std::ranges::any_of(texts, [&](std::string_view text) { return has(text, offset); });
  };
  if (has("ftyp", 4)) return !hasAny({"avi", "hei", "hev", "mif1", "msf1", "crx "}, 8);  // which are images
  const bool isMpegSound = has("\xFF") && start.size() > 1 && byteAt(start, 1) >= 0xE0 && byteAt(start, 1) < 0xFE;
  const bool isTransportStream =
      (has("G") && has("G", 188) && has("G", 376)) || (has("G", 4) && has("G", 196) && has("G", 388));
  const bool isBareStream = has("\0\0\0\1"sv) && hasAny({"\x09", "\x27", "\x67", "\x40", "\x46"}, 4);
  return isMpegSound || isTransportStream || isBareStream || hasAny({"moov", "mdat", "wide", "free"}, 4) ||
         hasAny({"AVI ", "WAVE", "AIFF", "AIFC"}, 8) ||
         hasAny({"\x1A\x45\xDF\xA3", "OggS", "ID3", "fLaC", "caff", "FLV\1", "DKIF", "YUV4MPEG2", "\0\0\1\xBA"sv,
                 "\x30\x26\xB2\x75"});
}

Probe probe(const Path& file, const Path& name) {
  if (isCutShort(FileParts(file))) throw cannotReadClip(name, "the file is cut short");
  std::map<int64_t, Packets> packets;
  Probe found;
  for (const Record& stream : runProbe(file, name, packets)) {
    const int64_t index = stream.number("index").value_or(0);
    const std::string type = stream.text("codec_type");
    if (type == "video" && !found.video && stream.number("attached_pic") != 1)
      found.video = readVideo(stream, packets[index], name);
    // A phone's spatial sound has a codec that ffmpeg may not know, beside a plain track.
    if (type == "audio" && !found.soundStream && stream.text("codec_name") != "unknown") {
      found.soundStream = index;
      found.soundSeconds = static_cast<double>(stream.number("duration_ts").value_or(0)) * stream.ratio("time_base");
    }
  }
  if (!found.video && !found.soundStream) throw cannotReadClip(name, "it has no picture and no sound");
  return found;
}

}  // namespace glshot

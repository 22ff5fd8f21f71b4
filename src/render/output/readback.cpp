#include "render/output/readback.h"

#include <cmath>
#include <cstring>

#include "gpu/gl/buffers.h"
#include "render/surfaces/output_alpha.h"

namespace glshot {
namespace {

Image allocateFor(const SurfaceSpec& spec, Size size) {
  const bool wide = spec.format.isFloat() || spec.format.isInteger();
  return Image::allocate(size, 4,
                         wide                                 ? SampleType::F32
                         : spec.color.format == GL_RGBA16_EXT ? SampleType::U16
                                                              : SampleType::U8,
                         true);
}

// For each kind of surface, the one layout that every driver must be able to give.
void readPixels(const SurfaceSpec& spec, const Rect& area, SampleType type, void* destination) {
  const gl::Scalar scalar = scalarOf(spec.format);
  const GLenum glType = scalar == gl::Scalar::Int    ? GL_INT
                        : scalar == gl::Scalar::UInt ? GL_UNSIGNED_INT
                        : type == SampleType::F32    ? GL_FLOAT
                        : type == SampleType::U16    ? GL_UNSIGNED_SHORT
                                                     : GL_UNSIGNED_BYTE;
  GL(glReadPixels, area.x, area.y, area.width, area.height, spec.format.isInteger() ? GL_RGBA_INTEGER : GL_RGBA, glType,
     destination);
}

// In a file, integers keep their values as far as its samples can hold them.
void integersToFloats(Image& stored, PixelFormat format, SampleType fileType) {
  const double fullScale = fileType == SampleType::U8 ? 255 : fileType == SampleType::U16 ? 65535 : 1;
  for (size_t sample = 0; sample < stored.totalBytes() / sizeof(float); ++sample) {
    const bool missingAlpha = sample % 4 == 3 && format.channels != Channels::Rgba;
    const auto value = static_cast<float>(missingAlpha ? 1 : storedNumber(stored, format, sample) / fullScale);
    std::memcpy(&stored.bytes[sample * sizeof value], &value, sizeof value);
  }
}

template <typename Sample>
Sample sampleAt(const Image& image, size_t index) {
  Sample sample{};
  std::memcpy(&sample, &image.bytes[index * sizeof sample], sizeof sample);
  return sample;
}

}  // namespace

Image readStored(Surface& surface, const Rect& area) {
  Image stored = allocateFor(surface.spec, area.size());
  surface.color.bindForReading(0);
  readPixels(surface.spec, area, stored.type, stored.bytes.get());
  gl::throwIfError("reading a target");
  return stored;
}

double storedNumber(const Image& stored, PixelFormat format, size_t sample) {
  switch (scalarOf(format)) {
    case gl::Scalar::Int: return sampleAt<int32_t>(stored, sample);
    case gl::Scalar::UInt: return sampleAt<uint32_t>(stored, sample);
    default: break;
  }
  if (format.isFloat()) return sampleAt<float>(stored, sample);
  return std::round(stored.bytes[sample] / 255.0 * format.fullScale(static_cast<int>(sample % 4)));
}

Readback::Readback(Workspace& workspace, SampleType type)
    : workspace_(&workspace), type_(type), shown_(&workspace.surfaces[workspace.shown]) {
  if (workspace.showsDepth || (shown_ != &workspace.output() && shown_->spec.color.samplesAsTexture)) {
    conversion_.emplace(workspace.context, workspace.showsDepth ? shown_->depth.value() : shown_->color,
                        shown_->spec.where);
  }
}

Readback::Transfer Readback::start() {
  Surface& surface = conversion_ ? conversion_->run() : *shown_;
  const auto [width, height] = surface.spec.color.size;
  const int faces = surface.color.faceCount();
  Transfer transfer{allocateFor(surface.spec, {width * faces, height})};
  // In software a pixel buffer would only add a copy.
  if (!workspace_->context.software) {
    gl::Buffer& buffer = buffers_[started_++ % buffers_.size()];
    if (!buffer) buffer = gl::makeBuffer(transfer.stored.totalBytes(), nullptr, GL_STREAM_READ);
    GL(glBindBuffer, GL_PIXEL_PACK_BUFFER, buffer.get());
    transfer.buffer = &buffer;
  }
  GL(glPixelStorei, GL_PACK_ROW_LENGTH, width * faces);
  for (int face = 0; face < faces; ++face) {
    const size_t offset = transfer.stored.rowBytes() / faces * face;
    surface.color.bindForReading(face);
    readPixels(surface.spec, {0, 0, width, height}, transfer.stored.type,
               transfer.buffer ? gl::bufferOffset(offset) : &transfer.stored.bytes[offset]);
  }
  GL(glPixelStorei, GL_PACK_ROW_LENGTH, 0);
  if (transfer.buffer) {
    GL(glBindBuffer, GL_PIXEL_PACK_BUFFER, 0);
    GL(glFlush);
  }
  gl::throwIfError("reading the picture back");
  return transfer;
}

Image Readback::finish(Transfer transfer) const {
  Image image = std::move(transfer.stored);
  if (transfer.buffer) gl::readBuffer(*transfer.buffer, 0, image.totalBytes(), image.bytes.get());
  workspace_->context.throwIfReset();
  if (shown_->spec.format.isInteger()) integersToFloats(image, shown_->spec.format, type_);
  if (workspace_->premultipliedOutput && shown_ == &workspace_->output() && !conversion_)
    image = unpremultiply(image, type_);
  if (image.type != type_) image = toRgba(image, type_, true);
  if (workspace_->scene.opaque) makeOpaque(image);
  return image;
}

}  // namespace glshot

"""Images that declare their colours."""
import struct
import zlib

from PIL import Image, ImageCms

from harness import GlshotTest
from scenes import showing

# sRGB (220, 40, 40), as Display P3 stores it.
RED, RED_IN_P3 = (220, 40, 40), (202, 59, 51)


def fixed(*numbers):
    return struct.pack(f">{len(numbers)}i", *(round(number * 65536) for number in numbers))


def icc(space, connection, tags):
    table, data = struct.pack(">I", len(tags)), b""
    for name, content in tags.items():
        table += struct.pack(">4sII", name.encode(), 132 + 12 * len(tags) + len(data), len(content))
        data += content + bytes(-len(content) % 4)
    header = struct.pack(">I4xI4s4s4s12x4s28x", 128 + len(table + data), 2 << 24, b"spac", space, connection, b"acsp")
    return (header + fixed(0.9642, 1, 0.8249)).ljust(128, b"\0") + table + data


SRGB_CURVE = b"para" + struct.pack(">4xH2x", 3) + fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
DISPLAY_P3 = icc(b"RGB ", b"XYZ ", {
    "rXYZ": b"XYZ \0\0\0\0" + fixed(0.51512, 0.24120, -0.00105), "rTRC": SRGB_CURVE,
    "gXYZ": b"XYZ \0\0\0\0" + fixed(0.29198, 0.69225, 0.04189), "gTRC": SRGB_CURVE,
    "bXYZ": b"XYZ \0\0\0\0" + fixed(0.15710, 0.06657, 0.78407), "bTRC": SRGB_CURVE})
LINEAR_GREY = icc(b"GRAY", b"XYZ ", {"kTRC": b"curv" + bytes(8)})
# Any mixture of inks is a grey whose lightness is 20% if there is black ink, and else 60%.
RAMP = bytes(range(256))
TWO_GREYS = icc(b"CMYK", b"Lab ", {"A2B0": b"mft1" + struct.pack(">4x3Bx", 4, 3, 2) + fixed(1, 0, 0, 0, 1, 0, 0, 0, 1)
                                   + RAMP * 4 + bytes([153, 128, 128, 51, 128, 128]) * 8 + RAMP * 3})


class Profiles(GlshotTest):
    def saved(self, name, mode, colour, chunks=None, **options):
        Image.new(mode, (8, 8), colour).save(self.dir / name, quality=100, lossless=True, **options)
        whole = (self.dir / name).read_bytes()
        more = b"".join(struct.pack(">I", len(data)) + kind.encode() + data
                        + struct.pack(">I", zlib.crc32(kind.encode() + data)) for kind, data in (chunks or {}).items())
        return self.write(name, whole[:33] + more + whole[33:])

    def sampled(self, *textures):
        """One colour from each."""
        picks = " : ".join(f"gl_FragCoord.x < {k + 1}. ? texture(t{k}, vec2(0.5))" for k in range(len(textures)))
        names = {f"t{k}": texture for k, texture in enumerate(textures)}
        scene = showing(f"{picks} : vec4(0)", f"uniform sampler2D {', '.join(names)};", textures=names)
        return self.render({**scene, "size": [len(textures), 1]})[0]

    def test_display_p3_in_every_format_that_can_say_so(self):
        moving = {"save_all": True, "append_images": [Image.new("RGB", (8, 8))], "duration": 100}
        files = [self.saved(f"a.{kind}", "RGB", RED_IN_P3, icc_profile=DISPLAY_P3) for kind in ("png", "jpg", "webp")]
        files += [self.saved(name, "RGB", RED_IN_P3, icc_profile=DISPLAY_P3, **moving) for name in ("b.png", "b.webp")]
        files.append(self.saved("c.png", "RGB", RED_IN_P3, {"cICP": bytes([12, 13, 0, 1])}))
        self.assertPixels(self.sampled(*files), [*RED, 255], levels=2)
        self.assertPixels(self.sampled({"file": "a.png", "profile": False}), [*RED_IN_P3, 255])
        self.glshot("diff", "a.png", self.saved("plain.png", "RGB", RED_IN_P3))
        whole = showing("vec4(texture(t, vec2(0))) / 255.0", "uniform highp usampler2D t;",
                        textures={"t": {"file": "a.png", "format": "rgba8ui"}})
        self.assertPixels(self.render(whole), [*RED_IN_P3, 255])

    def test_gamma_grey_and_inks(self):
        linear = {"gAMA": struct.pack(">I", 100000)}
        self.assertPixels(self.sampled(self.saved("a.png", "RGBA", (184, 4, 4, 77), linear),
                                       self.saved("b.png", "I;16", 1028, linear),
                                       self.saved("c.png", "LA", (184, 77), icc_profile=LINEAR_GREY),
                                       self.saved("d.jpg", "CMYK", (90, 0, 0, 0), icc_profile=TWO_GREYS),
                                       self.saved("e.jpg", "CMYK", (0, 0, 0, 255), icc_profile=TWO_GREYS)),
                          [[221, 34, 34, 77], [34, 34, 34, 255], [221, 221, 221, 77], [145, 145, 145, 255],
                           [48, 48, 48, 255]], levels=1)

    def test_what_changes_nothing(self):
        srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        colour = (3, 17, 201)
        self.assertPixels(self.sampled(self.saved("srgb.png", "RGB", colour, icc_profile=srgb),
                                       self.saved("usual.png", "RGB", colour, {"gAMA": struct.pack(">I", 45455)}),
                                       self.saved("both.png", "RGB", colour, {"gAMA": b"\0\1\0\0", "sRGB": b"\0"}),
                                       self.saved("cut.png", "RGB", colour, icc_profile=DISPLAY_P3[:150]),
                                       self.saved("unsuited.png", "RGB", colour, icc_profile=LINEAR_GREY)),
                          [*colour, 255])

    def test_an_exr_is_premultiplied_both_ways(self):
        self.glshot("render", self.write("a.json", showing("vec4(0.8, 0.4, 0, 0.25)")), "-o", "a.exr")
        self.assertPixels(self.sampled("a.exr", {"file": "a.exr", "premultiply": True},
                                       {"file": "a.exr", "profile": False}),
                          [[204, 102, 0, 64], [51, 25.5, 0, 64], [51, 25.5, 0, 64]], levels=0.5)

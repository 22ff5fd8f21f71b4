"""Every form of picture that glshot reads or writes, against Pillow, ImageMagick and ffmpeg."""
import json
import os
import subprocess
import unittest
from pathlib import Path

import numpy
from PIL import Image, ImageOps, ImageSequence

from harness import GlshotTest
from scenes import showing

DATA = os.environ.get("GLSHOT_DATA")
WIDTH, HEIGHT = 37, 22
ORIENTATION = 0x0112


def sample_picture():
    """No two corners alike, an odd width, and every alpha from 0 to 255."""
    y, x = numpy.mgrid[0:HEIGHT, 0:WIDTH]
    channels = [x * 7, y * 12, (x * y) % 256, numpy.clip(x * 9 - 20, 0, 255)]
    return Image.fromarray(numpy.dstack(channels).astype("uint8"))


class ImageFileTest(GlshotTest):
    def tool(self, *command, **options):
        return subprocess.run(command, cwd=self.dir, check=True, capture_output=True, **options).stdout

    def ffmpeg(self, *args, **options):
        return self.tool("ffmpeg", "-v", "error", "-y", *args, **options)

    def assertSamePicture(self, name, reference, levels=0):
        self.glshot("diff", name, reference, "--tolerance", levels)

    def assertReadAsByPillow(self, name, levels=0):
        with Image.open(self.dir / name) as image:
            upright = numpy.asarray(ImageOps.exif_transpose(image).convert("RGBA"))
        self.assertSamePicture(name, self.write("reference.tga", Image.fromarray(upright)), levels)

    def assertReadAsByImageMagick(self, name, levels=0):
        self.tool("convert", f"{name}[0]", "-auto-orient", "-set", "colorspace", "sRGB", "PNG64:reference.png")
        self.assertSamePicture(name, "reference.png", levels)


class Reading(ImageFileTest):
    def setUp(self):
        super().setUp()
        self.write("rgba.png", sample_picture())
        self.write("rgb.png", sample_picture().convert("RGB"))

    def made(self, recipe):
        """Runs ImageMagick's convert, and returns the name of what it wrote."""
        self.tool("convert", *recipe.split())
        return recipe.split()[-1].split(":")[-1]

    def test_every_form_of_png(self):
        keyed = "( -size 8x8 xc:black ) -composite -transparent black"
        forms = [(0, bits, "rgb.png -colorspace Gray") for bits in (1, 2, 4, 8, 16)]
        forms += [(3, bits, f"rgb.png -colors {2 ** bits}") for bits in (1, 2, 4, 8)]
        for bits in (8, 16):
            forms += [(2, bits, "rgb.png"), (4, bits, "rgba.png -colorspace Gray"), (6, bits, "rgba.png"),
                      (2, bits, f"rgb.png {keyed}"), (0, bits, f"rgb.png -colorspace Gray {keyed}")]
        for colour_type, bits, source in forms:
            for interlaced, interlace in enumerate(("None", "PNG")):
                with self.subTest(source=source, bits=bits, interlace=interlace):
                    deepen = "-depth 16 -gamma 1.1" if bits == 16 else f"-depth {bits if colour_type == 0 else 8}"
                    self.made(f"{source} {deepen} -interlace {interlace} -strip -define png:bit-depth={bits} "
                              f"-define png:color-type={colour_type} a.png")
                    self.assertEqual(list((self.dir / "a.png").read_bytes()[24:29]),
                                     [bits, colour_type, 0, 0, interlaced])
                    self.assertReadAsByImageMagick("a.png")

    def test_a_palette_with_alpha(self):
        self.assertReadAsByPillow(self.write("a.png", sample_picture().quantize(50)))

    def test_every_png_filter(self):
        for predictor in ("none", "sub", "up", "avg", "paeth"):
            with self.subTest(predictor):
                self.ffmpeg("-i", "rgb.png", "-pred", predictor, "a.png")
                self.assertSamePicture("a.png", self.write("a.bmp", sample_picture().convert("RGB")))

    def test_no_colour_conversion(self):
        self.assertSamePicture(self.made("rgb.png -set gamma 1.0 a.png"), "rgb.png")

    def test_jpeg(self):
        for options in ("-sampling-factor 1x1", "-sampling-factor 2x2", "-interlace JPEG", "-colorspace Gray",
                        "-colorspace CMYK"):
            with self.subTest(options):
                self.assertReadAsByPillow(self.made(f"rgb.png {options} a.jpg"), levels=int("CMYK" in options))

    def test_all_eight_orientations(self):
        for extension in ("jpg", "png", "webp"):
            for orientation in range(1, 9):
                with self.subTest(extension=extension, orientation=orientation):
                    exif = Image.Exif()
                    exif[ORIENTATION] = orientation
                    sample_picture().convert("RGB").save(self.dir / f"a.{extension}", exif=exif.tobytes())
                    self.assertReadAsByPillow(f"a.{extension}")

    def test_bmp_tga_gif_and_webp(self):
        recipes = ["rgba.png a.bmp", "rgb.png BMP3:a.bmp", "rgb.png BMP2:a.bmp", "rgb.png -colors 256 BMP2:a.bmp",
                   "rgb.png -colors 200 -compress RLE a.bmp", "rgb.png -colors 16 a.bmp", "rgb.png -monochrome a.bmp",
                   "rgba.png a.gif", "rgb.png -interlace GIF a.gif",
                   "rgba.png a.webp", "rgba.png -define webp:lossless=true a.webp"]
        for recipe in recipes:
            with self.subTest(recipe):
                self.assertReadAsByImageMagick(self.made(recipe))
        for mode in ("RGBA", "RGB", "L", "P"):
            for options in ({"rle": True}, {"orientation": 1}):
                with self.subTest(mode=mode, **options):
                    picture = sample_picture() if mode == "RGBA" else sample_picture().convert("RGB").convert(mode)
                    picture.save(self.dir / "a.tga", **options)
                    self.assertSamePicture("a.tga", self.write("a.png", picture))

    def test_hdr_and_exr(self):
        self.assertReadAsByImageMagick(self.made("rgb.png a.hdr"), levels=0.01)
        forms = [("none", "float", 0.01), ("rle", "half", 0.25), ("zip16", "float", 0.01)]
        for compression, precision, levels in forms:
            with self.subTest(compression):
                planes = numpy.asarray(sample_picture()).transpose(2, 0, 1)[[1, 2, 0, 3]] / 255
                planes[:3] *= planes[3]
                self.ffmpeg("-f", "rawvideo", "-pix_fmt", "gbrapf32le", "-s", f"{WIDTH}x{HEIGHT}", "-i", "-",
                            "-compression", compression, "-format", precision, "a.exr",
                            input=planes.astype("<f4").tobytes())
                self.assertSamePicture("a.exr", "rgba.png", levels)

    def test_content_decides_not_the_extension(self):
        self.assertSamePicture(self.made("rgb.png BMP:a.png"), "rgb.png")

    def test_a_file_cut_short_is_refused(self):
        for kind, recipe in (("PNG", "-interlace PNG a.png"), ("JPEG", "-interlace JPEG a.jpg"), ("TGA", "a.tga"),
                             ("BMP", "-colors 200 a.bmp"), ("GIF", "( rgb.png -flip ) a.gif"), ("WebP", "a.webp"),
                             ("HDR", "a.hdr")):
            with self.subTest(kind):
                name = self.made(f"rgb.png {recipe}")
                whole = (self.dir / name).read_bytes()
                self.write(name, whole[:len(whole) * 3 // 4])
                self.assertIn(f'{name}: error: cannot read the {kind} image "{name}": the file is cut short\n',
                              self.glshot("diff", name, "rgb.png", status=2).stderr)

    def test_a_jpeg_with_a_piece_missing_is_refused(self):
        whole = (self.dir / self.made("rgb.png a.jpg")).read_bytes()
        self.write("a.jpg", whole[:-200] + whole[-20:])
        self.assertIn("the file is damaged (Corrupt JPEG data", self.glshot("diff", "a.jpg", "a.jpg", status=2).stderr)

    def test_an_unsupported_format_is_named(self):
        for extension, kind in (("tif", "a TIFF image"), ("psd", "a Photoshop (PSD) image"), ("dds", "a DDS texture")):
            name = self.made(f"rgb.png a.{extension}")
            self.assertIn(f"it is {kind}, which is not supported", self.glshot("diff", name, name, status=2).stderr)

    @unittest.skipUnless(DATA, "GLSHOT_DATA is not set")
    def test_public_samples(self):
        samples = [*Path(DATA).glob("png/*.png"), *Path(DATA).glob("jpeg/*/*.jpg")]
        self.assertTrue(samples)
        for path in samples:
            with self.subTest(path.name):
                (self.assertReadAsByImageMagick if path.suffix == ".png" else self.assertReadAsByPillow)(path)


class Writing(ImageFileTest):
    def draw(self, colour, output, *args, size=(WIDTH, HEIGHT), status=0):
        """`colour` is GLSL, of the pixel `p` counted from the top left."""
        self.write("a.frag", "uniform vec2 u_resolution;\nvoid main() {\n"
                   "  vec2 p = floor(vec2(gl_FragCoord.x, u_resolution.y - gl_FragCoord.y));\n"
                   f"  gl_FragColor = {colour};\n}}\n")
        return self.glshot("render", "a.frag", "--size", "{}x{}".format(*size), "-o", output, *args, status=status)

    def draw_sample(self, output, *args):
        self.draw("vec4(p.x * 7., p.y * 12., mod(p.x * p.y, 256.), clamp(p.x * 9. - 20., 0., 255.)) / 255.",
                  output, *args)

    def test_lossless_formats(self):
        for name in ("a.png", "a.bmp", "a.tga", "a.webp", "a.apng"):
            for args, mode in (((), "RGBA"), (("--opaque",), "RGB")):
                with self.subTest(name=name, mode=mode):
                    self.draw_sample(name, *args)
                    with Image.open(self.dir / name) as image:
                        self.assertEqual(image.mode, mode)
                        self.assertPixels(numpy.asarray(image).astype(int), sample_picture().convert(mode))
                    self.tool("identify", "-regard-warnings", name)

    def test_jpeg_shows_the_picture_over_black(self):
        self.draw_sample("a.jpg", "--quality", 100)
        self.draw_sample("small.jpg", "--quality", 30)
        black = Image.new("RGBA", (WIDTH, HEIGHT), "black")
        self.assertPixels(self.pixels("a.jpg"), Image.alpha_composite(black, sample_picture()), levels=4)
        self.assertLess((self.dir / "small.jpg").stat().st_size, (self.dir / "a.jpg").stat().st_size / 2)

    def test_sixteen_bits(self):
        self.draw("vec4(p.x, p.y * 1000., 65535. - p.x, 65535.) / 65535.", "a.png", "--bits", 16)
        samples = numpy.frombuffer(self.tool("convert", "a.png", "-endian", "LSB", "-depth", "16", "rgb:-"), "<u2")
        y, x = numpy.mgrid[0:HEIGHT, 0:WIDTH]
        self.assertPixels(samples.reshape(HEIGHT, WIDTH, 3), numpy.dstack([x, y * 1000, 65535 - x]))

    def test_float_formats_go_past_one(self):
        y, x = numpy.mgrid[0:HEIGHT, 0:WIDTH]
        self.draw("vec4(p.x + 1. / 65536., -p.y, 1000., 0.5)", "a.exr")
        planes = numpy.frombuffer(self.ffmpeg("-i", "a.exr", "-f", "rawvideo", "-pix_fmt", "gbrapf32le", "-"), "<f4")
        self.assertPixels(planes.reshape(4, HEIGHT, WIDTH), [-y / 2, x * 0 + 500, x / 2 + 2 ** -17, x * 0 + 0.5])
        self.draw("vec4(40, 8, -1, 0.5)", "a.hdr", size=(1, 1))
        self.assertIn(b"-Y 1 +X 1\n" + bytes([20 * 8, 4 * 8, 0, 128 + 5]), (self.dir / "a.hdr").read_bytes())

    def test_an_exr_of_a_target_holds_its_numbers(self):
        scene = {"size": [1, 1], "targets": {"t": {"format": "rgba32f"}}, "target": "t"}
        for alpha in (0, 4):
            scene["shaders"] = {"fragment": [f"void main() {{ gl_FragColor = vec4(1, 2, 3, {alpha}); }}"]}
            self.glshot("render", self.write("a.json", scene), "--from-target", "t", "-o", "a.exr")
            stored = self.ffmpeg("-i", "a.exr", "-f", "rawvideo", "-pix_fmt", "gbrapf32le", "-")
            self.assertEqual(numpy.frombuffer(stored, "<f4").tolist(), [2, 3, 1, alpha])
            back = showing("texture(t, vec2(0.5)) / 255.0", "uniform sampler2D t;", textures={"t": "a.exr"})
            self.assertPixels(self.render(back), [1, 2, 3, alpha])

    def test_animations_are_lossless(self):
        self.write("a.frag", "uniform int u_frame; void main() {\n"
                   "  gl_FragColor = vec4(floor(gl_FragCoord.xy) * 9., u_frame * 50, 255 - u_frame * 85) / 255.0; }")
        y, x = numpy.mgrid[6:-1:-1, 0:9]
        run = ["render", "a.frag", "--size", "9x7", "--frames", 4, "--fps", 30]
        for name, lengths in (("a.webp", [33, 34, 33, 33]), ("a.apng", [1000 / 30] * 4)):
            for args in ((), ("--opaque",)):
                self.assertEqual(self.glshot(*run, "-o", name, *args).stderr, "")
                with self.subTest(name=name, args=args), Image.open(self.dir / name) as image:
                    self.assertEqual((image.n_frames, image.info["loop"]), (4, 0))
                    for k, frame in enumerate(ImageSequence.Iterator(image)):
                        expected = [x * 9, y * 9, x * 0 + k * 50, x * 0 + (255 if args else 255 - k * 85)]
                        self.assertPixels(numpy.asarray(frame.convert("RGBA")).astype(int), numpy.dstack(expected))
                        self.assertAlmostEqual(frame.info["duration"], lengths[k])
        self.glshot(*run, "-o", "still%d.webp")
        self.assertPixels(self.pixels("still2.webp")[..., 2:], [100, 85])
        self.assertIn("over 90 frames a second", self.glshot(*run, "--fps", 120, "-o", "a.webp").stderr)

    def test_hdr_rows(self):
        self.draw("vec4(p.x, p.y, 40, 64) / 64.", "a.hdr")
        samples = self.tool("convert", "a.hdr", "-set", "colorspace", "sRGB", "-depth", "8", "rgb:-")
        y, x = numpy.mgrid[0:HEIGHT, 0:WIDTH]
        self.assertPixels(numpy.frombuffer(samples, "uint8").reshape(HEIGHT, WIDTH, 3),
                          numpy.dstack([x, y, x * 0 + 40]) * 255 / 64, levels=1)

    def test_png_is_no_larger_than_zlibs_fastest_and_small_is_smaller(self):
        pictures = {"waves": "vec4(.5 + .5 * cos(sin(p.x / 90.) + sin(length(p) / 70.) * 3. + vec3(0, 2, 4)), 1)",
                    "flat": "vec4(step(200., length(p - 300.)), step(p.x, 500.), .5, 1)"}
        for kind, colour in pictures.items():
            with self.subTest(kind):
                self.draw(colour, "fast.png", size=(960, 540))
                self.draw(colour, "small.png", "--compression", "small", size=(960, 540))
                with Image.open(self.dir / "fast.png") as image:
                    image.save(self.dir / "pillow.png", compress_level=1)
                self.assertPixels(self.pixels("small.png"), self.pixels("fast.png"))
                small, fast, pillow = ((self.dir / f"{n}.png").stat().st_size for n in ("small", "fast", "pillow"))
                self.assertLessEqual(fast, pillow)
                self.assertLess(small, fast * 0.9)

    def test_a_size_that_jpeg_cannot_hold(self):
        result = self.draw("vec4(1)", "a.jpg", "--json", size=(65501, 1), status=2)
        self.assertIn("a .jpg file holds at most 65500 pixels a side", json.loads(result.stdout)["error"])
        self.assertFalse((self.dir / "a.jpg").exists())

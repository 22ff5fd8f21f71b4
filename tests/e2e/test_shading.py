"""Physical shading, against the formulas of the glTF specification and its extensions."""
import math

import numpy
from PIL import Image

from models import BLACK, BLUE, GREEN, RED, UPRIGHT, WHITE, Gltf, ModelTest, material, quarters, shown, square, unlit
from scenes import flat

DARK = {"intensity": 0}
MATT = {"specular": {"specularFactor": 0}}
GLASS = {**MATT, "transmission": {"transmissionFactor": 1}}
BEHIND = {"translation": [0, 0, -1]}
UP = numpy.array([0, 0, 1])


def radiance_file(light):
    """Rows of grey light as a Radiance HDR file, with no compression."""
    mantissas, exponents = numpy.frexp(light)
    texels = numpy.stack([mantissas * 256] * 3 + [numpy.where(light > 0, exponents + 128, 0)], -1).astype(numpy.uint8)
    return b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n" % light.shape + texels.tobytes()


def directions(width, height):
    """Of each texel of an equirectangular image, and its solid angle."""
    around, up = numpy.meshgrid(((numpy.arange(width) + 0.5) / width - 0.5) * 2 * math.pi,
                                (0.5 - (numpy.arange(height) + 0.5) / height) * math.pi)
    vectors = numpy.stack([numpy.cos(around) * numpy.cos(up), numpy.sin(up), numpy.sin(around) * numpy.cos(up)], -1)
    return vectors, numpy.cos(up) * 2 * math.pi ** 2 / (width * height)


def schlick(f0, cosine):
    return f0 + (1 - f0) * (1 - cosine) ** 5


def facets(light, along_x, along_y):
    """D x V for the eye on the normal."""
    half = (light + UP) / numpy.linalg.norm(light + UP)
    stretch = numpy.array([along_x, along_y, 1])
    density = 1 / (math.pi * along_x * along_y * ((half / stretch) ** 2).sum() ** 2)
    return density * 0.5 / (light[2] + numpy.linalg.norm(light * stretch))


def lit(model, node=None, **light):
    model["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "directional", **light}]}}
    model.add("nodes", {"extensions": {"KHR_lights_punctual": {"light": 0}}, **(node or {})})
    return model


def turned_about_y(degrees):
    return {"rotation": [0, math.sin(math.radians(degrees / 2)), 0, math.cos(math.radians(degrees / 2))]}


class ShadingTest(ModelTest):
    defaults = {**ModelTest.defaults, "toneMap": "none", "environment": DARK}

    def sky(self, light, **keys):
        self.skies = getattr(self, "skies", 0) + 1
        return {"file": self.write(f"sky{self.skies}.hdr", radiance_file(numpy.array(light, float))), **keys}


class Environments(ShadingTest):
    def test_a_white_furnace(self):
        """White loses no light and makes none, so under even light it vanishes, from any angle."""
        even = self.sky([[0.5]])
        coat = {"clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.3},
                "sheen": {"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": 0.6}}
        self.assertPictures({
            f"{metal} {rough} {degrees} {layers}": (self.scene(square(
                material(metal=metal, rough=rough, layers=layers), {**turned_about_y(degrees), "scale": [9, 1, 1]}),
                environment=even, camera={"eye": [0, 0, 20], "ortho": 2}), shown(0.5))
            for metal in (0, 0.5, 1) for rough in (0, 0.4, 1) for degrees in (0, 80) for layers in (None, coat)}, 1)

    def test_a_smooth_surface_mirrors_its_fresnel_term(self):
        even = self.sky([[1]])
        self.assertPictures({name: (self.scene(square(surface), environment=even), shown(*light))
                             for name, (surface, light) in {
            "dielectric": (material([0, 0, 0, 1], rough=0), [0.04]),
            "metal": (material([0.8, 0.4, 0.1, 1], 1, 0), [0.8, 0.4, 0.1]),
            "ior": (material([0, 0, 0, 1], rough=0, layers={"ior": {"ior": 3}}), [0.25]),
            "specular": (material([0, 0, 0, 1], rough=0, layers={
                "specular": {"specularFactor": 0.5, "specularColorFactor": [50, 10, 1]}}), [0.5, 0.2, 0.02]),
            "glossiness": (material(layers={"pbrSpecularGlossiness": {
                "diffuseFactor": [0, 0, 0.5, 1], "specularFactor": [0.6, 0.2, 0]}}), [0.6, 0.2, 0.2]),
        }.items()}, 1)

    def test_a_small_sun_against_the_integral(self):
        vectors, angles = directions(256, 128)
        light = numpy.full(angles.shape, 0.0625)
        light[50, 170] = 2048
        sun = self.sky(light)

        def integral(normal, alpha):
            cosines = vectors @ normal
            weights = numpy.maximum(cosines, 0) * angles / ((1 + cosines) * (alpha ** 2 - 1) + 2) ** 2
            return (weights * light).sum() / weights.sum()

        def facing(degrees, surface, exposure=1):
            normal = numpy.array([math.sin(math.radians(degrees)), 0, math.cos(math.radians(degrees))])
            return normal, self.scene(square(surface, turned_about_y(degrees)), environment=sun, exposure=exposure,
                                      camera={"eye": list(5 * normal), "ortho": 1})

        cases = {}
        for degrees in (0, 90, 110, 180):
            normal, scene = facing(degrees, material(layers=MATT))
            cases[f"matt {degrees}"] = scene, shown(integral(normal, 1))
        self.assertPictures(cases, 2)
        cases = {}
        for rough in (0.25, 0.35, 0.5, 0.7):
            normal, scene = facing(20, material(metal=1, rough=rough), 0.25)
            cases[f"metal {rough}"] = scene, shown(0.25 * integral(normal, rough ** 2))
        self.assertPictures(cases, 8)

    def test_directions_rotation_intensity_and_background(self):
        # Each eighth of the way round has its own light. +x lies between the fourth and the fifth.
        light = numpy.tile(numpy.repeat([1, 2, 2, 4, 4, 8, 8, 1], 16) / 16, (64, 1))
        mirror = square(material(metal=1, rough=0))
        self.write("a.png", Image.new("RGB", (1, 1), "#4080c0"))
        half_mirror = square(material(metal=1, rough=0), {"scale": [0.5, 1, 1], "translation": [0.5, 0, 0]})
        self.assertPictures({
            "+z": (self.scene(mirror, environment=self.sky(light)), shown(8 / 16)),
            "+x turned to +z": (self.scene(mirror, environment=self.sky(light, rotation=-90)), shown(4 / 16)),
            "intensity": (self.scene(mirror, environment=self.sky(light, intensity=0.5)), shown(4 / 16)),
            "-z behind": (self.scene(half_mirror, environment=self.sky(light, background=True)),
                          [shown(2 / 16), shown(8 / 16)] * 2),
            "an image of 8 bits": (self.scene(mirror, environment="a.png"), [64, 128, 192, 255])}, 1)

    def test_the_studio_is_neutral_and_lights_every_side(self):
        views = [(0, 0), (90, 0), (180, 0), (270, 0), (0, 90), (0, -90)]
        scenes = [self.scene(square(material(doubleSided=True), {"rotation": [0.46, 0.33, 0, 0.82]}), environment=None,
                             toneMap=None, camera={"fit": True, "azimuth": around, "elevation": up, "margin": -0.5})
                  for around, up in views]
        for pixels in self.pictures(*scenes):
            self.assertEqual(len(set(pixels[4, 4, :3])), 1)
            self.assertTrue(120 < pixels[4, 4, 0] < 250, pixels[4, 4])


class Lights(ShadingTest):
    def test_layers_under_one_light(self):
        light = numpy.array([math.sin(math.radians(50)), 0, math.cos(math.radians(50))])
        color, alpha, cos_half = numpy.array([0.8, 0.3, 0.1]), 0.6 ** 2, math.cos(math.radians(25))
        fresnel, lobe = schlick(0.04, cos_half), facets(light, alpha, alpha)
        dielectric = (1 - fresnel) * color / math.pi + fresnel * lobe
        stretched = alpha + (1 - alpha) * 0.8 ** 2
        fibres = (2 + 4) * (1 - cos_half ** 2) ** 2 / (2 * math.pi) / 4

        def case(brdf, base=color, metal=0, **layers):
            model = square(material([*base, 1], metal, 0.6, layers), NORMAL=[UP] * 4, TANGENT=[(1, 0, 0, 1)] * 4)
            return self.scene(lit(model, turned_about_y(50), intensity=3)), shown(3 * light[2] * brdf)

        self.assertPictures({
            "dielectric": case(dielectric),
            "metal": case(schlick(color, cos_half) * lobe, metal=1),
            "clearcoat": case(0.96 * dielectric + 0.04 * facets(light, 0.49, 0.49),
                              clearcoat={"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.7}),
            "along the grain": case(facets(light, stretched, alpha), [1, 1, 1], 1,
                                    anisotropy={"anisotropyStrength": 0.8}),
            "across the grain": case(facets(light, alpha, stretched), [1, 1, 1], 1,
                                     anisotropy={"anisotropyStrength": 0.8, "anisotropyRotation": math.pi / 2}),
            "sheen": case(fibres * numpy.array([0, 0.5, 1]), [0, 0, 0], **MATT,
                          sheen={"sheenColorFactor": [0, 0.5, 1], "sheenRoughnessFactor": 0.5})}, 1)

    def test_points_and_spots(self):
        x, y = numpy.meshgrid(*[(numpy.arange(8) - 3.5) / 4] * 2)
        squared = x ** 2 + y ** 2 + 4
        cosine = 2 / numpy.sqrt(squared)
        point = 8 * cosine / squared / math.pi
        cone = numpy.clip((cosine - math.cos(0.5)) / (math.cos(0.2) - math.cos(0.5)), 0, 1) ** 2

        def case(light, **keys):
            model = square(material(layers=MATT))
            lit(model, {"translation": [0, 0, 2]}, intensity=8, color=[1, 0.5, 0], **keys)
            return self.scene(model), [[shown(value, value / 2, 0) for value in row] for row in light]

        self.assertPictures({
            "point": case(point, type="point"),
            "range": case(point * (1 - (squared / 9) ** 2), type="point", range=3),
            "spot": case(point * cone, type="spot", spot={"innerConeAngle": 0.2, "outerConeAngle": 0.5})}, 1)

    def test_a_thin_film_reflects_the_colours_that_fit_in_it(self):
        def film(nanometres):
            layer = {"iridescenceFactor": 1, "iridescenceIor": 2, "iridescenceThicknessMaximum": nanometres}
            return self.scene(square(material([0, 0, 0, 1], rough=0, layers={"iridescence": layer})), environment=even)

        # Reflection is strongest where twice the film's optical thickness is a wavelength and a half.
        even = self.sky([[1]])
        none, blue, green, red = (pixels[4, 4, :3] for pixels in self.pictures(*map(film, (0, 160, 200, 245))))
        self.assertPixels(none, shown(0.04)[:3], 1.5)
        self.assertEqual([red.argmax(), green.argmax(), blue.argmax()], [0, 1, 2])


class Materials(ShadingTest):
    def test_maps(self):
        def mapped(make, **keys):
            model = Gltf()
            return model.square(make(model.texture), TEXCOORD_0=UPRIGHT, NORMAL=[UP] * 4, **keys)

        def with_base(texture, **keys):
            return {"pbrMetallicRoughness": {"baseColorTexture": texture((128, 64, 200, 255)), **keys}}

        def tilted(**keys):
            surface = mapped(lambda texture: material(layers=MATT, normalTexture=texture((204, 128, 230, 255))), **keys)
            return self.scene(lit(surface, turned_about_y(60), intensity=2))

        def emitting(texture):
            return material(emissiveFactor=[0.1] * 3, emissiveTexture=texture((128, 64, 200, 255), texCoord=1),
                            layers={"emissive_strength": {"emissiveStrength": 10}})

        def occluded(texture):
            return material(layers=MATT, occlusionTexture=texture((51, 0, 0, 255), strength=0.5))

        even, towards = self.sky([[1]]), 0.6 * math.sin(math.pi / 3)
        metal = mapped(lambda texture: with_base(texture, metallicRoughnessTexture=texture((255, 0, 255, 255))))
        self.assertPictures({
            "base colour, metal and roughness": (self.scene(metal, environment=even), [128, 64, 200, 255]),
            "the scene's own base colour": (self.scene(metal, environment=even, textures={"u_tex0": {
                "data": [10, 99, 180, 255], "size": [1, 1]}}), [10, 99, 180, 255]),
            "emission": (self.scene(mapped(emitting, TEXCOORD_1=UPRIGHT)), [128, 64, 200, 255]),
            "occlusion": (self.scene(mapped(occluded), environment=even), shown(0.6)),
            "normals without tangents": (tilted(), shown(2 * (0.4 + towards) / math.pi)),
            "normals with tangents": (tilted(TANGENT=[(0, 1, 0, 1)] * 4), shown(2 * 0.4 / math.pi))}, 1.5)

    def test_tone_maps(self):
        def glowing(*light, **keys):
            return self.scene(square(material(emissiveFactor=light)), clear="#123", **keys)

        peak = 1 - 0.24 ** 2 / (1.96 + 0.24 - 0.76)
        kept = 1 / (0.15 * (1.96 - peak) + 1)
        film = (0.3 * 0.3245786 - 0.000090537) / (0.3 * (0.983729 * 0.3 + 0.432951) + 0.238081)
        self.assertPictures({
            "neutral": (glowing(0.6, 0.3, 0.1, toneMap=None), shown(0.56, 0.26, 0.06)),
            "bright": (glowing(1, 0.5, 0.25, toneMap=None, exposure=2),
                       shown(*(kept * numpy.array([1.96, 0.96, 0.46]) * peak / 1.96 + (1 - kept) * peak))),
            "aces": (glowing(0.18, 0.18, 0.18, toneMap="aces"), shown(film)),
            "unlit is left alone": (self.scene(square(unlit([1, 0.216, 0, 1])), toneMap=None, exposure=3),
                                    [255, 128, 0, 255])}, 1)

    def test_sides(self):
        def from_behind(**keys):
            return self.scene(lit(square(material(layers=MATT, **keys), turned_about_y(180))), clear="#00f")

        self.assertPictures({
            "single": (from_behind(), BLUE),
            "double": (from_behind(doubleSided=True), shown(1 / math.pi)),
            "mirrored by the scene": (self.scene(square(unlit([1, 0, 0, 1])), transform=[{"scale": [-1, 1, 1]}]), RED)})

    def test_blending_is_sorted_for_each_frame_and_across_models(self):
        def pane(color, z, model=None):
            return (model or Gltf()).square(unlit([*color, 0.6], alphaMode="BLEND", doubleSided=True),
                                            {"translation": [0, 0, z]})

        both = pane([0, 1, 0], -1, pane([1, 0, 0], 1))
        red_first, green_first = [153, 61, 0, 255], [61, 153, 0, 255]
        moving = pane([0, 1, 0], -1, pane([1, 0, 0], 1)).clip(1, "translation", [0, 1], [(0, 0, -1), (0, 0, 3)])
        models = [self.scene(model)["mesh"] for model in (pane([1, 0, 0], 1), square(unlit([0, 1, 0, 1])))]
        self.assertPictures({
            "from the front": (self.scene(both), red_first),
            "from behind": (self.scene(both, camera={"eye": [0, 0, -5], "ortho": 2}), green_first),
            "after its clip": (self.scene(moving, time=0.9), green_first),
            "before a later model": ({**self.defaults, "draws": [{"mesh": mesh} for mesh in models]},
                                     [153, 102, 0, 255])}, 1)


class Glass(ShadingTest):
    def test_what_lies_behind(self):
        def pane(color=(1, 1, 1, 1), **layers):
            return square(material(color, rough=0, layers={**GLASS, **layers}))

        def before_quarters(model):
            picture = {"pbrMetallicRoughness": {"baseColorTexture": model.texture(quarters())}}
            return model.square({**unlit([1] * 4), **picture}, BEHIND, TEXCOORD_0=UPRIGHT)

        volume = {"thicknessFactor": 2, "attenuationDistance": 1, "attenuationColor": [0.5, 0.8, 1]}
        other = {**self.scene(pane([0.5, 1, 1, 1])), "mesh": None}
        other["draws"] = [flat("#fc0", camera=False), {"mesh": self.scene(pane([0.5, 1, 1, 1]))["mesh"]}]
        in_viewport = self.scene(before_quarters(pane()), size=[16, 8], viewport=[8, 0, 8, 8])
        self.assertPictures({
            "the model": (self.scene(before_quarters(pane())), [RED, GREEN, BLUE, WHITE]),
            "tinted": (self.scene(pane([0.5, 0.2, 1, 1]), clear="#fff"), shown(0.5, 0.2, 1)),
            "absorbed": (self.scene(pane(volume=volume), clear="#fff"), shown(0.25, 0.64, 1)),
            "reflected": (self.scene(pane(specular={}, ior={"ior": 3}), clear="#fff"), shown(0.75)),
            "another shader's draw": (other, [188, 204, 0, 255]),
            "in a viewport": (in_viewport, [BLACK, GREEN, BLACK, WHITE]),
            "nothing": (self.scene(pane([0.4, 0.4, 0.4, 1]), clear="#0000"), [0, 0, 0, 153])}, 1)

    def test_refraction_by_snells_law(self):
        thick = material(rough=0, layers={**GLASS, "volume": {"thicknessFactor": 2}})
        model = square(thick, NORMAL=[(0.6, 0, 0.8)] * 4)
        model.square(unlit([1] * 4), {"translation": [-1, 0, -1]})
        row = self.pictures(self.scene(model, size=[64, 4], camera={"eye": [0, 0, 5], "ortho": 0.125}))[0][2, :, 0]
        shift = 2 * math.sin(math.asin(0.6) - math.asin(0.6 / 1.5))
        self.assertAlmostEqual((row > 188).sum(), 32 * (1 + shift), delta=1)


class Refusals(ShadingTest):
    def test_keys(self):
        self.write("broken.hdr", "#?RADIANCE\n")
        self.assertRefusals([(message, self.scene(square(), **keys)) for message, keys in [
            ('cannot read "gone.hdr"', {"environment": "gone.hdr"}),
            ('"broken.hdr"', {"environment": "broken.hdr"}),
            ('did you mean "rotation"?', {"environment": {"rotaton": 1}}),
            ('"exposure" takes a number from', {"exposure": 0}),
            ("neutral", {"toneMap": "filmic"})]])

"""Cameras for a model of unknown size and place."""
import math

import numpy

from models import BLACK, BLUE, GREEN, GREY, RED, WHITE, ModelTest, square
from scenes import covered

# By the axis and the side that each face of a cube lies on.
FACES = {(0, 1): RED, (1, 1): GREEN, (2, 1): BLUE, (0, -1): WHITE, (1, -1): [255, 255, 0, 255],
         (2, -1): [0, 255, 255, 255]}


def cube(half=1, centre=(0, 0, 0)):
    lines = []
    for (axis, side), color in FACES.items():
        for u, v in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
            position = numpy.roll([side, u, v], axis) * half + centre
            lines.append("v %.9f %.9f %.9f %d %d %d" % (*position, *color[:3]))
        lines.append("f -4 -3 -2 -1")
    return "\n".join(lines)


def view(azimuth, elevation, **keys):
    return {"fit": True, "azimuth": azimuth, "elevation": elevation, **keys}


class Cameras(ModelTest):
    defaults = {"size": [32, 32], "effect": {"light": False}}

    def cube(self, half=1, centre=(0, 0, 0), **keys):
        return self.scene(cube(half, centre), "a.obj", **keys)

    def test_views(self):
        turning = {"keys": [[0, 0], [1, 360]]}
        views = [view(*angles) for angles in ((90, 0), (0, 90), (0, 0), (-90, 0), (7, -90), (turning, 0))]
        pictures = self.pictures(*(self.cube(camera=camera, time=0.5) for camera in views))
        self.assertPixels([pixels[16, 16] for pixels in pictures], list(FACES.values()))
        self.assertPixels(self.render(self.cube(), "--view", "-90,0")[16, 16], WHITE)
        self.assertPixels(self.render(self.cube(), "--view", "0,90", "--up", "z")[16, 16], BLUE)
        self.assertIn("an azimuth and an elevation", self.refusal(self.cube(), "--view", "30"))

    def test_the_margin_is_a_share_of_the_radius(self):
        pictures = self.pictures(*(self.scene(square(), size=[200, 200], camera=view(0, 0, margin=margin))
                                   for margin in (0, 1)))
        for pixels, margin in zip(pictures, (0, 1)):
            left, _, right, _ = covered(pixels)
            self.assertAlmostEqual(right - left, 100 * 2 ** 0.5 * math.cos(math.radians(15)) / (1 + margin), delta=1)

    def test_size_and_place_do_not_show(self):
        far = (500000.3, 5400000.3, 100.3)
        lit = {"effect": None}
        self.assertPictures({
            "survey": (self.cube(0.1, far, **lit), self.cube(**lit)),
            "survey, z up, by an environment": (self.cube(0.1, far, up="z", environment="studio", **lit),
                                                self.cube(up="z", environment="studio", **lit)),
            "survey, from a given eye": (self.cube(0.1, far, camera={"eye": list(numpy.add(far, [0.3, 0.2, 0.4])),
                                                                     "target": far}),
                                         self.cube(camera={"eye": [3, 2, 4]})),
            "a far node": (self.scene(square(node={"translation": far, "scale": [0.1] * 3}), **lit),
                           self.scene(square(), **lit)),
            **{size: (self.scene(square(node={"scale": [size] * 3}), **lit), self.scene(square(), **lit))
               for size in (2.0 ** -20, 2.0 ** 20)}}, 1)

    def test_a_turntable(self):
        scene = self.write("scene.json", self.cube(centre=(20, 3, 0), camera=view(0, 0)))
        self.glshot("render", scene, "--turntable", "--frames", 4, "--time", 0.3, "-o", "f%d.png")
        frames = [self.pixels(f"f{number}.png") for number in range(4)]
        self.assertPixels([pixels[16, 16] for pixels in frames], [BLUE, WHITE, FACES[2, -1], RED])
        self.assertEqual({covered(pixels) for pixels in frames}, {covered(self.render(self.cube(camera=view(0, 0))))})

    def test_planes_widen_to_hold_a_mesh(self):
        usual = self.cube(camera={"eye": [3, 2, 4]})
        self.assertPictures({
            **{f"size {size}": (self.cube(size, camera={"eye": [3 * size, 2 * size, 4 * size]}), usual)
               for size in (2.0 ** -10, 2.0 ** 8, 2.0 ** 20)},
            "orthographic": (self.cube(200, camera={"eye": [0, 0, 5], "ortho": 2}), BLUE),
            "a given plane stays": (self.cube(200, camera={"eye": [0, 0, 900], "far": 100}), BLACK)})

    def test_planes_that_hold_it_stay(self):
        scene = self.write("scene.json", self.scene(square(), camera={"eye": [0, 0, 25.075], "ortho": 1}))
        self.assertPixels(self.render(scene, "--from-target", "depth")[..., 0], 0.25 * 255, 0.5)

    def test_a_camera_that_is_written_twice_keeps_its_draws_in_order(self):
        draws = [{"mesh": self.scene(square(node={"translation": [0, 0, z]}))["mesh"],
                  "effect": {"color": color, "light": False},
                  "camera": {"eye": [0, 0, 0], "target": [0, 0, -1], "ortho": 1}}
                 for z, color in ((-90, "#f00"), (-120, "#0f0"), (-900, "#00f"))]
        self.assertPictures({"nearest": ({"size": [4, 4], "draws": draws[::-1]}, [204, 0, 0, 255]),
                             "middle": ({"size": [4, 4], "draws": draws[:0:-1]}, [0, 204, 0, 255])})

    def test_the_files_cameras(self):
        def seen_by(choice, **keys):
            model = square(node={"scale": [0.5, 0.25, 1]})
            model["cameras"] = [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1, "aspectRatio": 1}},
                                {"type": "orthographic", "name": "flat",
                                 "orthographic": {"xmag": 2, "ymag": 1, "znear": 0, "zfar": 9}}]
            model["nodes"] += [{"camera": 0, "name": "eye", "translation": [0.3, 0, 2], "scale": [3, 3, 3]},
                               {"children": [1], "translation": [0, 0, 2]}, {"camera": 1, "translation": [0, 0, 1]}]
            model.clip(2, "translation", [0, 1], [(0, 0, 2), (0, 0, 4)])
            return self.scene(model, camera={"file": choice}, **keys)

        def twin(camera, **keys):
            return self.scene(square(node={"scale": [0.5, 0.25, 1]}), camera=camera, **keys)

        def eye(z):
            return {"eye": [0.3, 0, z], "target": [0.3, 0, 0], "fov": math.degrees(0.5)}

        self.assertPictures({
            "by number": (seen_by(0), twin(eye(4))),
            "by its node's name, moved by the clip": (seen_by("eye", time=0.5), twin(eye(5))),
            "stood upright with its model": (seen_by(0, up="z"), twin(eye(4))),
            "a wider picture sees more": (seen_by("flat", size=[96, 32]),
                                          twin({"eye": [0, 0, 1], "ortho": 2}, size=[96, 32])),
            "a narrower one loses nothing": (seen_by("flat"), twin({"eye": [0, 0, 1], "ortho": 4}))})
        self.assertRefusals([('the model has no camera "top"; it has 0 "eye", 1 "flat"', seen_by("top")),
                             ('needs a "mesh" in its pass', {"camera": {"file": 0}}),
                             ('"fov" goes with "eye"', self.cube(camera={"fit": True, "fov": 20})),
                             ('"margin" must be -0.5 or more', self.cube(camera=view(0, 0, margin=-1)))])

    def test_point_sizes(self):
        def cloud(side):
            return "".join(f"v {x} {y} 0\n" for x in range(side) for y in range(side))

        sparse, dense, given, plain = ((pixels == GREY).all(axis=2) for pixels in self.pictures(
            self.scene(cloud(2), "a.obj", size=[256, 256]),
            self.scene(cloud(100), "a.obj", size=[256, 256], camera=view(0, 0)),
            self.scene(cloud(2), "a.obj", size=[256, 256], pointSize=3),
            {**self.defaults, "attributes": {"a_position": [0, 0]}, "primitive": "points", "pointSize": 6,
             "effect": {"color": "#ccc"}}))
        self.assertEqual([sparse.sum(), given.sum(), plain.sum()], [4 * 4 ** 2, 4 * 3 ** 2, 6 ** 2])
        self.assertTrue(dense[64:192, 64:192].all())

"""Clips, skins and morph targets, each against a model that is written in the pose it should reach."""
import json
import math

import numpy

from models import BLACK, BLUE, CORNERS, GREY, SHOW_NORMALS, Gltf, ModelTest, square

SMALL = {"scale": [0.4, 0.2, 1]}


def turned(degrees):
    return [0, 0, math.sin(math.radians(degrees / 2)), math.cos(math.radians(degrees / 2))]


def sliding():
    """Along x in a second by its first clip, and along y by its second."""
    model = square(node=SMALL).clip(0, "translation", [0, 1], [(0, 0, 0), (1, 0, 0)], name="right")
    return model.clip(0, "translation", [0, 1], [(0, 0, 0), (0, 1, 0)], name="up")


def morphing(**node):
    model = Gltf()
    targets = [{"POSITION": model.accessor([(0, 0, 0), (0, 0, 0), offset, (0, 0, 0)])}
               for offset in ((-1, 0, 0), (0, -1, 0))]
    model.square(node=node, primitive={"targets": targets})["meshes"][0]["weights"] = [0.5, 0]
    return model


def dented(x, y):
    return square(POSITION=[*CORNERS[:2], (x, y, 0), CORNERS[3]])


def skinned(**attributes):
    """The square's top hangs from a second joint, which is bound at y = 1. Its own node must not count."""
    model = Gltf()
    attributes = {"JOINTS_0": [(0, 1, 0, 0)] * 4, "WEIGHTS_0": [(1, 0, 0, 0)] * 2 + [(0, 1, 0, 0)] * 2, **attributes}
    model.square(node={"skin": 0, "translation": [7, 0, 0], "rotation": turned(90)}, **attributes)
    model["nodes"] += [{"children": [2], "scale": [0.5, 0.5, 1]}, {"translation": [0, 1, 0]}]
    unbound = numpy.identity(4)
    unbound[3, 1] = -1
    model["skins"] = [{"joints": [1, 2], "inverseBindMatrices": model.accessor([numpy.identity(4), unbound])}]
    return model.clip(2, "translation", [0, 1], [(0, 1, 0), (2, 1, 0)])


def sheared(by):
    return square(POSITION=[(x + (by if y > 0 else 0), y, 0) for x, y, _ in CORNERS], node={"scale": [0.5, 0.5, 1]})


class Posing(ModelTest):
    defaults = {**ModelTest.defaults, "size": [50, 50], "effect": {"light": False}}

    def still(self, **node):
        return self.scene(square(node={**SMALL, **node}))

    def test_interpolation(self):
        def at(time, path, values, interpolation="LINEAR", seconds=(1, 3)):
            return self.scene(square(node=SMALL).clip(0, path, seconds, values, interpolation), time=time)

        ends = [(-0.4, 0, 0), (0.4, 0, 0)]
        spline = [(9, 9, 9), ends[0], (0, 0.8, 0), (0, 0.32, 0), ends[1], (9, 9, 9)]
        # At a quarter, Hermite's weights are 27, 9, 5 and -3 sixty-fourths, doubled for the first and third.
        hermite = [(54 * -0.4 + 10 * 0.4) / 64, 2 * (9 * 0.8 - 3 * 0.32) / 64, 0]
        self.assertPictures({
            "linear": (at(1.5, "translation", ends), self.still(translation=[-0.2, 0, 0])),
            "before its first key": (at(0.5, "translation", ends), self.still(translation=ends[0])),
            "it loops": (at(7.5, "translation", ends), self.still(translation=[-0.2, 0, 0])),
            "backwards too": (at(-1.5, "translation", ends), self.still(translation=[-0.2, 0, 0])),
            "step": (at(2.9, "translation", ends, "STEP"), self.still(translation=ends[0])),
            "on a step": (at(0.1, "translation", [*ends, ends[0]], "STEP", (0, 0.1, 1)),
                          self.still(translation=ends[1])),
            "spline": (at(1.5, "translation", spline, "CUBICSPLINE"), self.still(translation=hermite)),
            "scale": (at(2, "scale", [(0.2, 0.2, 1), (1, 0.6, 1)]), self.still(scale=[0.6, 0.4, 1])),
            "an even turn": (at(1.5, "rotation", [turned(0), turned(160)]), self.still(rotation=turned(40))),
            "by the short way": (at(2, "rotation", [turned(0), turned(300)]), self.still(rotation=turned(-30)))})

    def test_the_choice_of_clip(self):
        def playing(animation):
            return self.scene(sliding(), time=0.4, animation=animation)

        right, up = self.still(translation=[0.4, 0, 0]), self.still(translation=[0, 0.4, 0])
        self.assertPictures({"first": (playing(None), right), "name": (playing("up"), up), "number": (playing(1), up),
                             "rest": (playing(False), self.still())})
        for typed, twin in (("1", up), ("false", self.still())):
            played = self.render(self.scene(sliding()), "--time", 0.4, "--animation", typed)
            self.assertPixels(played, self.render(twin))
        self.assertRefusals([('the model has no clip "left"; it has 0 "right", 1 "up"', playing("left")),
                             ("the model has no clip 2;", playing(2)),
                             ("no clip 0; it has none", self.scene(square(), animation=0)),
                             ("a clip's name or number, or false", playing(True))])

    def test_morph_targets(self):
        played = morphing().clip(0, "weights", [0, 1], [0, 0, 0.4, 1.6])
        self.assertPictures({"the mesh's weights": (self.scene(morphing()), self.scene(dented(0.5, 1))),
                             "the node's": (self.scene(morphing(weights=[0, 0.4])), self.scene(dented(1, 0.6))),
                             "a clip's": (self.scene(played, time=0.5), self.scene(dented(0.8, 0.2)))})

    def test_skins(self):
        second_set = {"JOINTS_1": [(0, 0, 0, 0)] * 4, "WEIGHTS_1": [(0, 0, 0, 0)] * 2 + [(3, 0, 0, 0)] * 2}
        self.assertPictures({
            "bound": (self.scene(skinned(), animation=False), self.scene(sheared(0))),
            "moved": (self.scene(skinned(), time=0.4), self.scene(sheared(0.8))),
            "two sets, made to add up to 1": (self.scene(skinned(**second_set), time=0.4), self.scene(sheared(0.2)))})

    def test_a_users_shaders_get_posed_vertices(self):
        vertex = ["attribute vec3 a_position, a_normal; varying vec3 v_normal;",
                  "void main() { v_normal = a_normal; gl_Position = vec4(a_position.xy, 0, 1); }"]
        tilt = [0, math.sin(math.asin(0.6) / 2), 0, math.cos(math.asin(0.6) / 2)]

        def posed(model, time):
            return self.scene(model, time=time, shaders={**SHOW_NORMALS, "vertex": vertex}, cull="back", size=[8, 8])

        def tilting(**attributes):
            model = square(node={"scale": [2, 1, 1]}, **attributes)
            return model.clip(0, "rotation", [0, 1, 2], [turned(0), tilt, tilt])

        flipping = square().clip(0, "scale", [0, 1, 2], [(1, 1, 1), (-1, 1, 1), (1, 1, 1)])
        self.assertPictures({"faces' normals": (posed(tilting(), 1), [153, 0, 204, 255]),
                             "given normals": (posed(tilting(NORMAL=[(0, 0, 1)] * 4), 1), [153, 0, 204, 255]),
                             "mirrored by its clip": (posed(flipping, 1), BLUE)}, 1)

    def test_a_frame_alone_equals_that_frame_in_a_run(self):
        model = skinned().square(node={**SMALL, "translation": [0, 0, 1]})
        scene = self.write("scene.json", self.scene(model, camera="fit", effect=None, frames=6, fps=4))
        self.glshot("render", scene, "--size", "50x50", "--size", "20x20", "-o", "run/")
        self.glshot("render", scene, "--first-frame", 3, "--frames", 1, "-o", "alone.png")
        frames = sorted(self.dir.glob("run/*50x50*"))
        self.assertPixels(self.pixels(frames[3]), self.pixels("alone.png"))
        self.assertPixels(self.pixels(frames[4]), self.pixels(frames[0]))
        self.assertTrue((self.pixels(frames[3]) != self.pixels(frames[0])).any())

    def test_resume_notices_another_clip(self):
        scene = self.write("scene.json", self.scene(sliding()))
        runs = [self.glshot("render", scene, "--time", 0.4, "--animation", clip, "--resume", "--json")
                for clip in ("right", "right", "up")]
        self.assertEqual([json.loads(run.stdout).get("kept", 0) for run in runs], [0, 1, 0])

    def test_the_fit_holds_the_whole_clip(self):
        model = square().clip(0, "translation", [0, 1], [(0, 0, 0), (12, 0, 0)])
        for pixels in self.pictures(*(self.scene(model, camera="fit", time=time) for time in (0, 0.999))):
            self.assertPixels([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]], BLACK)
            self.assertGreater((pixels == GREY).all(axis=2).sum(), 20)

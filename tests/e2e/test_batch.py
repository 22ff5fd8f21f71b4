"""Runs that stay alive: glshot batch and --watch."""
import json
import os
import signal
import time

from PIL import Image

from processes import (COPY, PATIENCE, RUNAWAY, TINTED, ProcessTest, answers, children_of, counting, cpu_seconds, flat,
                       is_running)

RED = [255, 0, 0, 255]
GREEN = [0, 255, 0, 255]
BLUE = [0, 0, 255, 255]


def copying(source):
    return {"size": "u_tex0", "shaders": {"fragment": [COPY]}, "textures": {"u_tex0": source}}


class BatchTest(ProcessTest):
    def setUp(self):
        super().setUp()
        self.write("tint.frag", TINTED)
        self.write("s.json", {"size": [4, 4], "shaders": {"fragment": "tint.frag"}, "uniforms": {"tint": [1, 0, 0]}})

    def batch(self, jobs, *args, **options):
        lines = "".join((job if isinstance(job, str) else json.dumps(job)) + "\n" for job in jobs)
        return answers(self.glshot("batch", *args, input=lines, **options))

    def converse(self, *args):
        process = self.start("batch", *args)
        receive = self.listen(process)

        def ask(**job):
            process.stdin.write(json.dumps(job).encode() + b"\n")
            process.stdin.flush()
            return receive()
        return process, ask

    def test_it_answers_while_its_input_is_open_and_sees_edits(self):
        process, ask = self.converse()
        self.assertEqual(ask(id=7, scene="s.json", output="a.png", size=[2, 3], uniforms={"tint": [0, 1, 0]}),
                         {"id": 7, "input": "s.json", "status": "ok", "outputs": ["a.png"], "diagnostics": []})
        self.assertEqual((self.pixels("a.png").shape, self.colour("a.png")), ((3, 2, 4), GREEN))
        self.assertEqual(ask(id={"any": ["JSON"]}, scene="s.json")["id"], {"any": ["JSON"]})
        self.assertEqual((self.pixels("s.png").shape, self.colour("s.png")), ((4, 4, 4), RED))
        self.write("tint.frag", TINTED.replace("(tint,", "(tint.bgr,"))
        ask(scene="s.json")
        self.assertEqual(self.colour("s.png"), BLUE)
        for name, colour in [("red", RED), ("lime", GREEN)]:
            self.write("t.bmp", Image.new("RGB", (2, 2), name))
            ask(scene=copying("t.bmp"), output="a.png")
            self.assertEqual(self.colour("a.png"), colour)
        process.stdin.close()
        self.assertEqual((process.wait(PATIENCE), process.stderr.read()), (0, b""))

    def test_a_bad_line_gets_an_error_line(self):
        results = self.batch(["{nonsense", "[]", {"id": 3, "scene": "s.json", "sise": [1, 1]}, {"id": 4},
                              {"id": 5, "scene": "s.json", "output": "-"}, {"id": 6, "scene": "s.json"}], status=2)
        self.assertEqual([(result.get("id"), result["status"]) for result in results],
                         [(None, "error"), (None, "error"), (3, "error"), (4, "error"), (5, "error"), (6, "ok")])
        self.assertRegex(results[2]["error"], '^<stdin>:3:30: error: .*did you mean "size"')

    def test_a_file_of_jobs_as_editors_save_it(self):
        self.write("jobs/all.jsonl", b'\xef\xbb\xbf{"scene": "s.json"}\r\n\r\n // note\r\n'
                                     b'{"scene": {"clear": "#00f"}} // last, with no line end')
        results = answers(self.glshot("batch", "jobs/all.jsonl", "-o", "out", "--size", "2x2", "--format", "bmp"))
        self.assertEqual([result["outputs"] for result in results], [["out/s.bmp"], ["out/job_4.bmp"]])
        self.assertEqual((self.pixels("out/job_4.bmp").shape, self.colour("out/job_4.bmp")), ((2, 2, 4), BLUE))

    def test_any_line_end_separates_jobs(self):
        self.write("all.jsonl", b'{"scene": {}}\r{"scene": {}}\r\n\r{"scene": {}}\n\n{"scene": {}}\r')
        results = answers(self.glshot("batch", "all.jsonl", "--size", "2x2"))
        self.assertEqual([result["outputs"] for result in results], [[f"job_{line}.png"] for line in (1, 2, 4, 6)])

    def test_no_jobs_is_nothing_to_do(self):
        self.assertEqual(self.batch([""], status=2), [])

    def test_many_jobs_are_answered_in_order_with_the_bytes_of_render(self):
        jobs = [{"id": k, "scene": "s.json", "output": f"out/{k}.png", "uniforms": {"tint": [k / 255, 0, 0]}}
                for k in range(200)]
        results = self.batch([{"id": "long", "scene": counting(100)}, *jobs, {"id": "plain", "scene": "s.json"}],
                             "--jobs", 3)
        self.assertEqual([result["id"] for result in results], ["long", *range(200), "plain"])
        self.assertEqual([self.colour(f"out/{k}.png")[0] for k in range(200)], [*range(200)])
        self.assertEqual((self.dir / "s.png").read_bytes(),
                         self.glshot("render", "s.json", "-o", "-", text=False).stdout)

    def test_jobs_that_share_files_act_as_if_in_turn(self):
        self.write("a.png", Image.new("RGB", (1, 1), "white"))
        self.batch([{"scene": flat("#ff0000", size=[1500, 1500]), "output": "a.png"},
                    {"scene": copying("a.png"), "output": "b.png"},
                    {"scene": flat("#00ff00"), "output": "a.png"},
                    {"scene": copying("b.png"), "output": "c.png"},
                    {"scene": flat("#0000ff"), "output": "b.png"}], "--jobs", 4)
        self.assertEqual([(len(self.pixels(name)), self.colour(name)) for name in ["a.png", "b.png", "c.png"]],
                         [(4, GREEN), (4, BLUE), (1500, RED)])

    def test_a_job_may_not_replace_what_it_reads(self):
        self.write("a.png", Image.new("RGB", (1, 1), "red"))
        before = self.contents(".")
        [result] = self.batch([{"scene": copying("a.png"), "output": "./a.png"}], status=2)
        self.assertIn("would replace a file", result["error"])
        self.assertEqual(self.contents("."), before)

    def test_resume_tells_jobs_apart(self):
        kept = [self.batch([{"id": id, "scene": "s.json", "uniforms": {"tint": tint}}], "--resume")[0].get("kept")
                for id, tint in enumerate(["#00f", "#00f", "#0f0"])]
        self.assertEqual(kept, [None, 1, None])

    def test_idle_time_an_idle_workers_death_and_a_hang_cost_no_other_job(self):
        process, ask = self.converse("--timeout", 2, "--jobs", 1)
        self.assertEqual(ask(scene="s.json")["status"], "ok")
        [worker] = children_of(process.pid)
        time.sleep(2.2)
        self.assertTrue(is_running(worker))
        os.kill(worker, signal.SIGKILL)
        self.assertEqual([ask(scene=scene)["status"] for scene in ["s.json", RUNAWAY, "s.json"]], ["ok", "error", "ok"])
        process.stdin.close()
        self.assertEqual(process.wait(PATIENCE), 3)


class WatchTest(ProcessTest):
    def save(self, name, content):
        """As many editors do: by renaming a new file over the old."""
        os.replace(self.dir / self.write("draft" + os.path.splitext(name)[1], content), self.dir / name)

    def test_it_draws_again_what_has_changed_and_rests_between(self):
        self.write("lib/order.glsl", "#define ORDER rgba")
        self.write("art/t.png", Image.new("RGB", (2, 2), "red"))
        shader = '#include "../lib/order.glsl"\n' + COPY.replace("v_texcoord);", "v_texcoord).ORDER;")
        self.write("in/s.frag", shader)
        self.write("in/s.json", {**copying("../art/t.png"), "shaders": {"fragment": "s.frag"}})
        self.write("in/still.json", flat("#ffffff"))
        time.sleep(0.05)  # a file as young as the run counts as changed during it
        process = self.start("render", "in", "--watch", "--json", "-o", "in/out")
        receive = self.listen(process)
        self.assertEqual([receive()["input"], receive()["input"]], ["in/s.json", "in/still.json"])

        for name, content, colour in [("lib/order.glsl", "#define ORDER bgra", BLUE),
                                      ("art/t.png", Image.new("RGB", (2, 2), "lime"), GREEN),
                                      ("in/s.frag", "void main( {", None),
                                      ("in/s.frag", shader.replace("order.glsl", "new.glsl"), None),
                                      ("lib/new.glsl", "#define ORDER rgba", GREEN),
                                      ("in/s.json", "{", None),
                                      ("in/s.json", copying("../later/u.png"), None),
                                      ("later/u.png", Image.new("RGB", (2, 2), "red"), RED)]:
            (self.dir / name).parent.mkdir(exist_ok=True)
            self.save(name, content)
            answer = receive()
            self.assertEqual((answer["input"], answer["status"]), ("in/s.json", "ok" if colour else "error"), name)
            if colour:
                self.assertEqual(self.colour("in/out/s.png"), colour)
        self.save("in/new.json", flat("#0000ff"))
        self.assertEqual(receive()["outputs"], ["in/out/new.png"])

        def is_resting():
            def wakings():
                with open(f"/proc/{process.pid}/status") as status:
                    return [line for line in status if "ctxt_switches" in line], cpu_seconds(process.pid)
            before = wakings()
            time.sleep(0.5)
            return wakings() == before
        self.wait_for(is_resting)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(PATIENCE), -signal.SIGINT)

    def test_it_follows_links_and_renamed_folders(self):
        for name, colour in [("v1", "#ff0000"), ("v2", "#00ff00"), ("v3", "#0000ff")]:
            self.write(f"lib/{name}/deep/base.json", flat(colour))
        os.symlink("v1", self.dir / "lib/current")
        self.write("in/s.json", {"extends": "../lib/current/deep/base.json"})
        os.link(self.dir / "lib/v3/deep/base.json", self.dir / "second-name.json")
        self.start("render", "in", "--watch", "-o", "out")

        def becomes(colour):
            self.wait_for(lambda: self.files("out") == ["s.png"] and self.colour("out/s.png") == colour)
        becomes(RED)
        os.symlink("v2", self.dir / "link")
        os.rename(self.dir / "link", self.dir / "lib/current")
        becomes(GREEN)
        os.rename(self.dir / "lib/v2", self.dir / "old")
        os.rename(self.dir / "lib/v3", self.dir / "lib/v2")
        becomes(BLUE)
        self.write("second-name.json", flat("#ff0000"))
        becomes(RED)

    def test_reports_cover_the_whole_suite(self):
        self.write("s/a.json", flat("#ff0000"))
        self.write("s/b.json", flat("#ff0000"))
        self.start("verify", "s", "--watch", "--junit", "out/r.xml")

        def becomes(counts):
            self.wait_for(lambda: self.files("out") == ["r.xml"] and counts in (self.dir / "out/r.xml").read_text())
        becomes('tests="2" failures="2" errors="0"')
        self.glshot("verify", "s/b.json", "--update")
        becomes('tests="2" failures="1" errors="0"')
        self.save("s/b.json", "{")
        becomes('tests="2" failures="1" errors="1"')
        (self.dir / "s/b.json").unlink()
        becomes('tests="1" failures="1" errors="0"')

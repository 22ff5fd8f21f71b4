"""scripts/slurm-render against the daemons that scripts/test-slurm starts."""
import os
import signal
import subprocess
import unittest
from pathlib import Path

from harness import GLSHOT, ROOT
from processes import NOISE, ProcessTest, counting, flat

PORTS = os.environ.get("GLSHOT_SLURM_PORTS", "").split()


@unittest.skipUnless(PORTS, "run by scripts/test-slurm")
class SlurmTest(ProcessTest):
    def submit(self, *args, program=GLSHOT):
        process = subprocess.Popen([ROOT / "scripts" / "slurm-render", *args], cwd=self.dir, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                   env={**os.environ, "GLSHOT": str(program)})
        self.addCleanup(process.terminate)
        return process

    def finish(self, process, status):
        output, errors = process.communicate(timeout=240)
        self.assertEqual(process.returncode, status, output + errors)
        return output, errors

    def test_the_daemons_listen_on_loopback_only(self):
        rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()[1:]]
        listening = [row[1].split(":") for row in rows if row[3] == "0A"]
        for port in PORTS:
            self.assertEqual([address for address, at in listening if int(at, 16) == int(port)], ["0100007F"])

    def test_a_killed_task_resumes_and_the_files_equal_a_local_run(self):
        self.write("my film.frag", NOISE)
        run = ["render", "my film.frag", "--size", "256x256", "--frames", "450"]
        self.write("noting", f'#!/bin/sh\necho $$ >>pids-$SLURM_ARRAY_TASK_ID\nexec "{GLSHOT}" "$@"')
        (self.dir / "noting").chmod(0o755)
        process = self.submit("3", "--", *run, "-o", "cluster/", program=self.dir / "noting")
        first = self.dir / "cluster" / "my film_0150.png"
        self.wait_for(first.exists)
        os.kill(int((self.dir / "pids-1").read_text()), signal.SIGKILL)
        before = first.stat().st_ino

        self.assertEqual(self.finish(process, 0), ("shards: 3, inputs: 1, failed: 0, files: 450\n", ""))
        self.assertEqual(len((self.dir / "pids-1").read_text().split()), 2)
        self.assertEqual(first.stat().st_ino, before)
        self.glshot(*run, "-o", "local/")
        self.assertEqual(self.files("cluster"), self.files("local"))
        self.assertTrue(self.contents("cluster") == self.contents("local"))
        self.assertEqual(list(self.dir.glob("glshot-slurm-*")), [])

    def test_the_highest_status_wins_and_an_error_shows_once(self):
        self.write("s/bad.json", "{")
        self.write("s/good.json", counting(4))
        output, errors = self.finish(self.submit("2", "--time=5", "--", "render", "s", "-o", "out"), 2)
        self.assertEqual(output, "shards: 2, inputs: 2, failed: 1, files: 4\n")
        self.assertEqual(errors.count("s/bad.json:1:"), 1)

    def test_a_missing_golden_is_status_1(self):
        self.write("a.json", flat("#ff0000"))
        output, errors = self.finish(self.submit("2", "--", "verify", "a.json"), 1)
        self.assertEqual(output, "shards: 2, inputs: 1, failed: 1, files: 0\n")
        self.assertIn("golden/a.png", errors)

    def test_a_limit_holds_shards_back(self):
        self.write("a.json", counting(3))
        self.write("noting", f'#!/bin/sh\necho start >>log\nsleep 1\necho end >>log\nexec "{GLSHOT}" "$@"')
        (self.dir / "noting").chmod(0o755)
        process = self.submit("3%1", "--", "render", "a.json", "-o", "out/", program=self.dir / "noting")
        self.assertEqual(self.finish(process, 0)[0], "shards: 3, inputs: 1, failed: 0, files: 3\n")
        self.assertEqual((self.dir / "log").read_text().split(), ["start", "end"] * 3)
        for words, message in ((["3%0"], "expected SHARDS[%LIMIT]"), (["3", "--array=0-2%1"], "write 3%8")):
            self.assertIn(message, self.finish(self.submit(*words, "--", "render", "a.json"), 2)[1])

    def test_a_refused_submission_is_status_3(self):
        _, errors = self.finish(self.submit("2", "--partition=none", "--", "render", "a.json"), 3)
        self.assertIn("slurm-render: error: no shard ran", errors)

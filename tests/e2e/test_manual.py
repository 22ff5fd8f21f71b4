"""The man page and the completions that the build writes, read by groff, bash and zsh themselves."""
import re
import subprocess
from pathlib import Path

from harness import GLSHOT, GlshotTest

MANUAL = Path(GLSHOT).parent / "src/cli/manual"

BASH = """source "$0"; COMP_WORDS=(glshot "$@"); COMP_CWORD=$#
_glshot glshot "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """

# zsh completes only at a terminal. This types a line and Tab there, then prints what the line has become.
ZSH = r"""zmodload zsh/zpty; zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; bindkey -e"
zpty -w shell "finish() { print -r -- \$BUFFER >line; exit }; zle -N finish; bindkey '^B' finish; echo REA''DY"
zpty -r shell seen '*READY*'
zpty -w -n shell "$2"$'\t\C-b'
zpty -r shell >/dev/null; cat line"""


class Manual(GlshotTest):
    def output(self, *command):
        result = subprocess.run(command, cwd=self.dir, capture_output=True, text=True, timeout=60, check=True)
        self.assertEqual(result.stderr, "")
        return result.stdout

    def bash(self, *words):
        return self.output("bash", "-c", BASH, MANUAL / "glshot.bash", *words).split()

    def zsh(self, line):
        return self.output("zsh", "-f", "-c", ZSH, "zsh", MANUAL, line).strip()

    def test_all_three_have_what_help_shows(self):
        page = self.output("groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=300n", MANUAL / "glshot.1")
        zsh = (MANUAL / "_glshot").read_text()
        commands = re.findall(r"^  (\w+)  ", self.glshot("--help").stdout.split("Commands:")[1], re.M)
        self.assertIn("verify", commands)
        self.assertEqual(self.bash(""), [*commands, "--help", "--version"])
        for command in commands:
            usage, examples = self.glshot(command, "--help").stdout.split("Examples:\n")
            options = re.findall(r"^  (?:-\w, ?)?(--[\w-]+)", usage, re.M)
            self.assertCountEqual(self.bash(command, "--"), options)
            for option in options:
                self.assertIn(option, page)
                self.assertIn(option, zsh.split(f"\n  {command})\n")[1].split(";;")[0])
            for example in examples.splitlines():
                self.assertIn(example.strip(), page)

    def test_bash_completes_values_and_leaves_files_to_the_shell(self):
        self.assertEqual(self.bash("render", "a.json", "--format", "m"), ["mp4", "mov"])
        self.assertEqual(self.bash("render", "--device", "=", "s"), ["software"])
        self.assertEqual(self.bash("render", "-o", ""), [])
        self.assertEqual(self.bash("render", ""), [])

    def test_zsh_completes_commands_options_values_and_files(self):
        self.write("sunset.png", b"")
        for typed, completed in (("ver", "verify"), ("verify a --ju", "verify a --junit="),
                                 ("render --device so", "render --device software"), ("diff su", "diff sunset.png"),
                                 ("render --texture a=su", "render --texture a=sunset.png")):
            self.assertEqual(self.zsh("glshot " + typed), "glshot " + completed)

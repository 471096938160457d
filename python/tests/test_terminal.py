"""`sprague play` on a pseudo-terminal. Keys are sent only once a prompt shows, so nothing depends on time."""

import contextlib
import os
import subprocess
import sys

import pytest

pty = pytest.importorskip("pty")

LEFT, UP, RUB_OUT, CTRL_C, CTRL_D = "\x1b[D", "\x1b[A", "\x7f", "\x03", "\x04"
# The editor turns on bracketed paste once it has taken over the terminal.
EDITING = b"\x1b[?2004h"


def answers(*lines):
    """What each line of keys is answered with, and the exit status."""
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "sprague", "play", "sub:1,3,4", "20"]
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env={**os.environ, "TERM": "xterm"}
    ) as play:
        os.close(theirs)
        with open(ours, "r+b", buffering=0) as terminal:
            read_to_prompt(terminal)
            said = []
            for keys in lines:
                terminal.write(keys.encode())
                said.append(read_to_prompt(terminal))
        return said, play.wait()


def read_to_prompt(terminal):
    said = b""
    # Once the program has ended, Linux raises an error and macOS reads nothing.
    with contextlib.suppress(OSError):
        while not said.endswith(EDITING) and (byte := terminal.read(1)):
            said += byte
    return said.decode()


def test_a_line_is_edited_and_brought_back():
    (edited, recalled, _), status = answers(f"tke 9{RUB_OUT}4{LEFT * 4}a\r", f"{UP}\r", CTRL_D)
    assert ("I play `16 -> " in edited, "I play `" in recalled, status) == (True, True, 0)
    assert "take 4" in recalled


def test_ctrl_c_at_the_prompt_interrupts():
    assert answers(f"take{CTRL_C}")[1] == 130

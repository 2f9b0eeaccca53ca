"""The main flow in Debian's Firefox. Playwright cannot drive it, so this speaks Marionette."""

import json
import socket
import subprocess
import time

import pytest
from browsing import installed
from reviewing import example_project, links, servers  # noqa: F401

PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}
ENTER, TAB, DOWN = "\ue006", "\ue004", "\ue015"


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self.receive()  # its greeting
        self.ask("NewSession", timeouts={"implicit": 20_000})

    def receive(self):
        size = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(size)))

    def ask(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters])
        self.stream.write(f"{len(message)}:{message}".encode())
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, (parameters, error["message"])
        return result

    def shows(self, id, text):
        self.ask("FindElement", using="xpath", value=f"//*[@id='{id}'][contains(., '{text}')]")

    def press(self, keys):
        steps = [{"type": step, "value": key} for key in keys for step in ("keyDown", "keyUp")]
        self.ask("PerformActions", actions=[{"type": "key", "id": "keys", "actions": steps}])


@pytest.fixture
def firefox(tmp_path):
    (profile := tmp_path / "profile").mkdir()
    lines = (f'user_pref("{name}", {json.dumps(it)});\n' for name, it in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [installed("firefox-esr"), "--headless", "--marionette", "--profile", profile]
    port = profile / "MarionetteActivePort"
    with subprocess.Popen(command, env={"HOME": tmp_path}) as process:
        try:
            deadline = time.monotonic() + 120
            while not (port.exists() and port.read_text()):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            with socket.create_connection(("127.0.0.1", int(port.read_text())), 120) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()


def test_the_main_flow(project, serve, firefox):
    firefox.ask("Navigate", url=serve("--project", project.path).address)
    firefox.shows("dialog-title", "Who is reviewing?")
    firefox.press(ENTER)
    firefox.shows("heading", "to review")
    firefox.press(f"/bank{ENTER}")
    firefox.shows("total", "1 entry")
    firefox.shows("heading", "bank")
    firefox.press(f"2{DOWN}x")
    firefox.shows("gutter", "rejected")
    firefox.press(f"lwh{TAB}{ENTER}")
    firefox.shows("right", "wharf")
    firefox.press(ENTER)
    firefox.shows("toast", "Accepted bank")
    assert links(project) == {("bank-1", "bank-n2"): "broader", ("bank-2", "wharf-n1"): "exact"}

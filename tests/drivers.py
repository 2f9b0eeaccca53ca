"""Chromium and Debian's Firefox, used only as a person can: by the pointer and the keyboard.

Playwright cannot drive that Firefox, so this speaks Marionette to it.
"""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

from browsing import installed

PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}
PREFERENCES |= {"browser.download.alwaysOpenPanel": False}  # it would take the focus
WIDTH, HEIGHT, PATIENCE = 1366, 680, 20
CODES = {"Backspace": 3, "Tab": 4, "Enter": 6, "Shift": 8, "Control": 9, "Escape": 12}
CODES |= {"ArrowLeft": 18, "ArrowUp": 19, "ArrowRight": 20, "ArrowDown": 21, "Delete": 23}
FIND = """[...document.querySelectorAll(given[0])].find(
    (it) => it.checkVisibility() && !it.disabled && it.textContent.includes(given[1]))"""
PLACE = f"""const found = {FIND};
    found?.scrollIntoView({{ block: "nearest" }});
    const box = found?.getBoundingClientRect();
    const hit = box && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return document.body.ariaBusy !== "true" && found?.contains(hit) && box.toJSON()"""


class Driver:
    """Each browser adds `go`, `script`, `drag`, `stroke` and `tabs`."""

    def until(self, check, *about):
        deadline = time.monotonic() + PATIENCE
        while not (found := check()):
            assert time.monotonic() < deadline, (
                about,
                self.script("return document.body.innerText.replace(/\\s+/g, ' ')"),
            )
            time.sleep(0.02)
        return found

    def wait(self, script, *given):
        return self.until(lambda: self.script(script, *given), *given)

    def shows(self, selector, text=""):
        """Wait until the page has done what it was asked, and has this on it."""
        self.wait(f"return document.body?.ariaBusy !== 'true' && Boolean({FIND})", selector, text)

    def place(self, selector, text=""):
        """Where something is, once the pointer can reach it."""
        return self.wait(PLACE, selector, text)

    def click(self, selector, text=""):
        box = self.place(selector, text)
        middle = int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2)
        self.drag(middle, middle)

    def press(self, keys):
        for key in keys.split():
            self.stroke(key)

    def choose(self, menu, steps):
        """Open a menu, and take the choice that is some steps down."""
        self.click(menu)
        self.shows(f"{menu}:open")
        self.in_menu("ArrowDown " * steps + "Enter")
        self.shows(f"{menu}:not(:open)")

    def in_menu(self, keys):
        self.press(keys)


class Chromium(Driver):
    def __init__(self, page):
        self.page, self.go, self.stroke = page, page.goto, page.keyboard.press

    def script(self, body, *given):
        return self.page.evaluate(f"(given) => {{ {body} }}", [*given])

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end)
        self.page.mouse.up()

    def tabs(self):
        self.script("")  # lets Playwright hear of new ones
        return len(self.page.context.pages)


class Firefox(Driver):
    def __init__(self, stream):
        self.stream = stream
        self.receive()  # its greeting
        self.ask("NewSession")
        self.ask("SetWindowRect", width=WIDTH, height=HEIGHT + 100)

    def receive(self):
        size = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(size)))

    def ask(self, command, **parameters):
        message = json.dumps(
            [0, 1, command if ":" in command else f"WebDriver:{command}", parameters]
        )
        self.stream.write(f"{len(message)}:{message}".encode())
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, (parameters, error["message"])
        return result

    def go(self, url):
        self.ask("Navigate", url=url)

    def script(self, body, *given):
        return self.ask("ExecuteScript", script=f"const given = arguments; {body}", args=given)[
            "value"
        ]

    def drag(self, start, end):
        move = [{"type": "pointerMove", "x": x, "y": y} for x, y in (start, end)]
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        steps = [move[0], down, move[1], up]
        self.ask("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])
        self.ask("ReleaseActions")  # or a quick next click would make a double one

    def in_menu(self, keys):
        """An open menu belongs to the browser's window, and not to the page."""
        self.ask("Marionette:SetContext", value="chrome")
        self.wait("return document.getElementById('ContentSelectDropdown')?.open")
        self.press(keys)
        self.ask("Marionette:SetContext", value="content")

    def tabs(self):
        return len(self.ask("GetWindowHandles"))

    def stroke(self, key):
        held = [chr(0xE000 + CODES[it]) if it in CODES else it for it in key.split("+")]
        steps = [{"type": "keyDown", "value": it} for it in held]
        steps += [{"type": "keyUp", "value": it} for it in held[::-1]]
        self.ask("PerformActions", actions=[{"type": "key", "id": "keys", "actions": steps}])


@contextmanager
def in_chromium(chromium):
    with chromium.new_context(viewport={"width": WIDTH, "height": HEIGHT}) as context:
        yield Chromium(context.new_page())


@contextmanager
def in_firefox(tmp_path):
    (profile := tmp_path / "profile").mkdir()
    lines = (f'user_pref("{name}", {json.dumps(it)});\n' for name, it in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [installed("firefox-esr"), "--headless", "--marionette", "--profile", profile]
    environment = {"HOME": tmp_path, "MOZ_REMOTE_ALLOW_SYSTEM_ACCESS": "1"}  # for its menus
    port = profile / "MarionetteActivePort"
    with subprocess.Popen(command, env=environment) as process:
        try:
            deadline = time.monotonic() + 120
            while not (port.exists() and port.read_text()):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            with socket.create_connection(("127.0.0.1", int(port.read_text())), 120) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()

"""Chromium, Firefox and WebKit through WebDriver, with pages served from this machine.

A desktop window cannot be made as narrow as a phone, so each page is shown in a frame that is.
"""

import os
import shutil
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

# What each needs on PATH, with its driver first.
PROGRAMS = {
    "chromium": ("chromedriver", "chromium"),
    "firefox": ("geckodriver", "firefox-esr" if shutil.which("firefox-esr") else "firefox"),
    "webkit": ("WebKitWebDriver", "Xvfb"),
}
OFFLINE = "disable-background-networking disable-component-update disable-sync disable-quic"


@contextmanager
def started(name):
    from selenium import webdriver

    paths = [shutil.which(each) for each in PROGRAMS[name]]
    if not all(paths):
        pytest.skip(f"{' and '.join(PROGRAMS[name])} are not both on PATH")
    with ExitStack() as running:
        if name == "chromium":
            options, is_root = webdriver.ChromeOptions(), os.geteuid() == 0
            for flag in ["headless", *OFFLINE.split(), *["no-sandbox"] * is_root]:
                options.add_argument(f"--{flag}")
            options.binary_location = paths[1]
            browser = webdriver.Chrome(options, webdriver.ChromeService(paths[0]))
        elif name == "firefox":
            (options := webdriver.FirefoxOptions()).add_argument("-headless")
            options.binary_location = paths[1]
            browser = webdriver.Firefox(options, webdriver.FirefoxService(paths[0]))
        else:
            shown = os.environ | {"DISPLAY": running.enter_context(_screen())}
            browser = webdriver.WebKitGTK(service=webdriver.WebKitGTKService(paths[0], env=shown))
        running.callback(browser.quit)
        browser.set_window_size(800, 1000)
        browser.implicitly_wait(20)
        yield browser


@contextmanager
def _screen():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def served(folder):
    """Gives a function that shows a page of the folder in a browser, at a width."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    def show(browser, page, width):
        frame = f'<iframe src="{page}" style="width: {width}px; height: 740px; border: 0"></iframe>'
        (folder / (name := f"frame-{page.replace('/', '-')}-{width}.html")).write_text(frame)
        browser.get(f"http://127.0.0.1:{server.server_port}/{name}")
        browser.switch_to.frame(0)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield show
        finally:
            server.shutdown()

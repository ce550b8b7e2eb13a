import shutil

import pytest
from selenium import webdriver


@pytest.fixture
def browser(tmp_path):
    """Headless Chromium, which saves downloads in tmp_path. Any error on its console fails."""
    driver = shutil.which("chromedriver")
    if not driver:
        pytest.skip("needs Debian's chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    for flag in (
        "--headless",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND",  # the pages must need no network
        "--autoplay-policy=no-user-gesture-required",
        "--window-size=1100,900",
    ):
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(tmp_path)})
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        yield chromium
        assert chromium.get_log("browser") == []

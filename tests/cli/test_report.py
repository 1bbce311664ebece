"""leapfield report, as gnuplot and Chromium take it."""
import html
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

RUN_FIGURES = ["autocorrelation", "dH", "dH_histogram", "acceptance", "action", "phi2", "abs_m", "correlator",
               "effective_mass", "propagator", "histogram", "field"]
ODD_NAME = "<img src=x onerror=document.title=1> & `é'"

# Appended to a copy of the page, to say what the browser made of it.
PROBE = """<script>
addEventListener("load", async () => {
  const link = document.querySelector("#%s a[download$='.gp']");
  const seen = {
    title: document.title,
    requests: performance.getEntriesByType("resource").length,
    overflows: document.documentElement.scrollWidth > innerWidth,
    text: document.body.innerText,
    figures: Object.fromEntries([...document.querySelectorAll("details[open] figure")].map(figure => {
      const svg = figure.querySelector("svg");
      return [figure.id, [svg.getBoundingClientRect().width, svg.querySelectorAll("path, image").length]];
    })),
    script: await (await fetch(link.href)).text(),
  };
  document.body.innerHTML = "<output></output>";
  document.querySelector("output").textContent = JSON.stringify(seen);
});
</script>"""


def figures_in(page):
    return re.findall(r'<figure id="(\w+)"', page.read_text(encoding="utf-8"))


def outlines(svg):
    return [path.get("d") for path in ElementTree.fromstring(svg).findall(".//{*}path")]


def browse(page, figure):
    chromium = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    probed = page.with_name("probed.html")
    probed.write_text(page.read_text(encoding="utf-8") + PROBE % figure, encoding="utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
             "--disable-background-networking", "--disable-component-update",
             "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={page.parent / 'profile'}",
             "--window-size=1200,900", "--virtual-time-budget=5000", "--dump-dom"]
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    dom = subprocess.run([chromium, *flags, *sandbox, probed.as_uri()], capture_output=True, encoding="utf-8",
                         timeout=120, check=True).stdout
    return json.loads(html.unescape(re.search("<output>(.*)</output>", dom, re.DOTALL)[1]))


@pytest.fixture(scope="module")
def page(shared_leapfield):
    shared_leapfield.run(keys={"run.trajectories": 3000}).rename(shared_leapfield.folder / ODD_NAME)
    shared_leapfield("report", ODD_NAME, "--output", "page.html", "--figures", "figures")
    return shared_leapfield.folder / "page.html"


def test_each_figure_is_kept_with_a_script_that_redraws_it(page):
    assert figures_in(page) == RUN_FIGURES
    for name in RUN_FIGURES:
        picture = page.parent / "figures" / f"{name}.svg"
        redrawn = subprocess.run(["gnuplot", picture.with_suffix(".gp")], capture_output=True, check=True)
        assert outlines(picture.read_bytes()) == outlines(redrawn.stdout) != [], name


def test_chromium_shows_a_run_without_the_network(shared_leapfield, page):
    seen = browse(page, "correlator")
    assert (seen["title"], seen["requests"], seen["overflows"]) == (ODD_NAME, 0, False)
    assert list(seen["figures"]) == RUN_FIGURES
    assert all(width > 300 and marks > 10 for width, marks in seen["figures"].values())
    assert seen["script"] == (page.parent / "figures/correlator.gp").read_text(encoding="utf-8")
    for command in ("analyze", "measure"):
        assert re.search(r"u4 +(\S+)", shared_leapfield(command, ODD_NAME).stdout)[1] in seen["text"]


def test_chromium_shows_a_scan_with_its_crossing(leapfield):
    parent = leapfield.run(keys={"action.mass2": [-0.9, -0.7, -0.5], "lattice.size": [[6, 6], [12, 12]],
                                 "run.trajectories": 5000, "run.save_every": 100})
    leapfield("report", parent, "--output", "scan.html", ranks=2)
    assert len(figures_in(leapfield.folder / "scan.html")) == 4 + 6 * len(RUN_FIGURES)
    seen = browse(leapfield.folder / "scan.html", "scan_u4")
    assert list(seen["figures"]) == [
        "scan_u4", "scan_xi_over_L", "scan_susceptibility_connected", "scan_abs_m"]
    critical = leapfield("analyze", parent).stdout.split()[-2]
    assert critical in seen["text"] and critical in seen["script"]


@pytest.mark.parametrize("keys", [
    {"run.trajectories": 1, "run.save_every": 1, "run.warmup": 0}, {"run.save_every": 0, "hmc.steps": "nuts"},
    {"hmc.step_size": 50, "hmc.steps": 9, "run.warmup": 0},
    {"lattice.size": [3000]}, {"lattice.size": [2, 700]},
    {"lattice.size": [2, 2, 2, 2], "action.components": 3, "action.source": 0.1},
    {"action.lambda": 0, "action.mass2": 1}])
def test_odd_runs_get_a_page_too(leapfield, keys):
    leapfield("report", leapfield.run(keys=keys), "--output", "page.html")
    figures = figures_in(leapfield.folder / "page.html")
    assert {"dH", "acceptance", "action"} <= set(figures)
    assert ("field" in figures) == (keys.get("run.save_every") != 0)


def test_a_missing_gnuplot_is_named(leapfield):
    run = leapfield.run()
    assert "gnuplot" in leapfield("report", run, "--output", "a.html", status=1, env={"PATH": "/none"}).stderr
    assert not (leapfield.folder / "a.html").exists()

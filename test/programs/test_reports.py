"""The HTML pages."""

import base64
import io
from html.parser import HTMLParser

import numpy as np
import pytest
import tifffile
from PIL import Image
from speckles import affine, pair, positions
from support import HE_NE, good, read_table, run, save

NAME = "=<img src=x onerror=alert(1)> & 'q\".png"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)

    def after(self, text, offset=1):
        return self.texts[self.texts.index(text) + offset]

    def pictures(self):
        """Asserts that nothing else is linked or run."""
        assert not {"script", "link", "img"} & {tag for tag, _ in self.tags}
        links = [attributes["href"] for _, attributes in self.tags if "href" in attributes]
        return [
            np.asarray(
                Image.open(io.BytesIO(base64.b64decode(link.removeprefix("data:image/png;base64,"), validate=True)))
            )
            for link in links
        ]


@pytest.mark.parametrize("count", [0, 12])
def test_a_hologram_report(count, tmp_path):
    options = *HE_NE, "--depth", "80mm:120mm"
    run("SimulateHologram", tmp_path / NAME, *options, "--size", "400x300", "--count", count)
    run("ReconstructHologram", NAME, *options, "--report", "r.html", "--particles", "p.csv", cwd=tmp_path)
    page, table = Page(tmp_path / "r.html"), read_table((tmp_path / "p.csv").read_text())
    assert page.after("hologram") == NAME and page.after("wavelength") == "0.0006328mm" and page.after("version")
    assert [picture.shape for picture in page.pictures()] == [(300, 400, 4)]
    assert sum(tag == "circle" for tag, _ in page.tags) == 2 * len(table)
    assert page.after("Particles that are ok") == str(len(good(table))) and "Depth (mm)" in page.texts
    if count:
        assert float(page.after("D90")) == pytest.approx(np.quantile(good(table)["diameter_um"], 0.9), rel=0.1)
    assert "'=<img" in (tmp_path / "p.frames.csv").read_text()


def test_a_speckle_report(tmp_path):
    fixed, moving = pair((120, 160), affine(np.diag([1.01, 1])))
    tifffile.imwrite(tmp_path / "pages.tif", np.stack([fixed, moving]), photometric="minisblack")
    options = "--mask", save(tmp_path / "m.png", positions(fixed.shape)[..., 0] < 100), "--pixel-size", "20um"
    run(
        "CorrelateSpeckle",
        save(tmp_path / NAME, fixed),
        tmp_path / "pages.tif",
        *options,
        "--report",
        tmp_path / "r.html",
    )
    page = Page(tmp_path / "r.html")
    assert (
        page.after("masked") == "55" and page.after("masked", 2) == "110" and page.after("Gauge length (mm)") == "1.3"
    )
    assert {"u (mm)", "exy (%)", "ZNCC", "Mean strain (%)", "x (mm)"} <= set(page.texts)
    u = page.pictures()[1]
    assert (u[:, 11:, 3] == 0).all() and (np.diff(u[5, :11, 1].astype(int)) > 0).all()


def test_reports_of_a_volume_and_of_points(tmp_path):
    for name, volume in zip("ab", pair((40, 44, 48), affine(shift=0.5))):
        tifffile.imwrite(tmp_path / f"{name}.tif", volume, photometric="minisblack")
    (tmp_path / "p.csv").write_text("x,y,z\n20,21,22\n")
    for options, maps in ((), 11), (("--points", "p.csv"), 5):
        run("CorrelateSpeckle", "a.tif", "b.tif", "--subset", 15, *options, "--report", "r.html", cwd=tmp_path)
        assert sum(picture.shape == (44, 48, 4) for picture in Page(tmp_path / "r.html").pictures()) == maps

"""Backgrounds, tracks, size distributions, layered and diverging beams, and autofocus."""

import re

import nrrd
import numpy as np
import pytest
from scipy import fft
from support import HE_NE, good, measure, run, save

pytest.importorskip("itk_opticalmetrology")
itk = pytest.importorskip("itk")
pd = pytest.importorskip("pandas")


def simulate(discs, size=384, seed=0, **options):
    return np.array(
        itk.hologram_simulation_source(
            size=size, spacing=0.01, wavelength=632.8e-6, discs=discs, noise=0.01, seed=seed, **options
        )
    )


def particles(positions, diameters, status="ok"):
    return pd.DataFrame(dict(zip("xyz", np.transpose(positions))) | {"diameter": diameters, "status": status})


@pytest.mark.parametrize("count", [3, 4, 7, 16, 21])
def test_the_median_is_numpys(count):
    frames = np.random.default_rng(count).integers(0, 999, (count + 2, 30, 41), "u2")
    background = itk.MedianBackground.New(window_size=count)
    for frame in frames:
        background.AddFrame(frame)
    assert np.array_equal(background.GetBackground(), np.median(frames[2:], 0))


@pytest.mark.parametrize("kind", ["median", "moving"])
def test_a_median_removes_dirt_and_tracks_give_the_velocity(kind, tmp_path):
    rng = np.random.default_rng(1)
    starts = np.column_stack(
        [rng.uniform(0.5, 1.4, 4), [0.7, 1.5, 2.3, 3.1], rng.uniform(85, 105, 4), [0.06, 0.08, 0.1, 0.07]]
    )
    for frame in range(9):
        discs = [*(starts + frame * np.array([0.23, 0.02, 0.3, 0])), (3.2, 1.1, 95, 0.1)]
        save(tmp_path / f"{frame}.tif", simulate(discs, seed=frame))
    (tmp_path / "4.tif").write_text("damaged")
    options = "--depth", "80mm:115mm", "--background", kind, "--background-frames", 9 if kind == "median" else 7
    outputs = "--particles", tmp_path / "p.csv", "--tracks", tmp_path / "k.csv", "--frame-interval", "250us"
    run("ReconstructHologram", tmp_path, *HE_NE, *options, *outputs, status=1)
    found, tracks = pd.read_csv(tmp_path / "p.csv").query("status == 'ok'"), pd.read_csv(tmp_path / "k.csv")
    assert np.hypot(found.x_um - 3200, found.y_um - 1100).min() > 100
    assert tracks.groupby("track").size().tolist() == [8] * 4
    assert tracks.vx_m_per_s.to_numpy() == pytest.approx(0.92, abs=0.03)
    assert tracks[["vy_m_per_s", "vz_m_per_s"]].mean().tolist() == pytest.approx([0.08, 1.2], rel=0.15)


@pytest.mark.parametrize("flow", [0, 0.3, 1.5])
def test_tracks_in_a_dense_sheared_flow_with_gaps(flow):
    """400 particles are 0.5 apart in the image, and a twentieth of them is missed in each frame."""
    rng = np.random.default_rng(2)
    at, sizes = rng.uniform((0, 0, 80), (10, 10, 180), (400, 3)), rng.uniform(0.04, 0.2, 400)
    steps = (flow, 0, 0.1) + 0.04 * (at[:, 1:2] - 5) * (1, 0, 0) + rng.normal(0, 0.03, (400, 3))
    tracker, tables, truth = itk.ParticleTracker.New(frame_interval=0.5), [], {}
    for frame in range(8):
        noise = rng.normal(0, 1, (400, 3)) * np.column_stack([np.full((400, 2), 0.002), sizes])
        table = particles(at + frame * steps + noise, sizes * rng.normal(1, 0.02, 400))[rng.random(400) > 0.05]
        truth |= dict(zip(table.x, table.index))
        tables.append(pd.DataFrame(tracker.AddFrame(frame, table)))
    tracks = pd.concat(tables).assign(true=lambda rows: rows.x.map(truth))
    assert len(tracks) > 0.95 * len(truth) and tracker.GetNumberOfTracks() < 440
    assert (tracks.groupby("track").true.nunique() == 1).mean() > 0.99
    assert np.median(abs(tracks.vx - 2 * steps[tracks.true, 0])) < 0.01


def test_sizes_are_corrected_for_the_border():
    rng = np.random.default_rng(3)
    diameters, at = rng.lognormal(np.log(0.2), 0.4, 60000), rng.uniform(0, (2, 1.5, 10), (60000, 3))
    whole = (np.minimum(at, (2, 1.5, 0) - at)[:, :2].min(1) > diameters / 2) & (diameters < 0.8)
    table, truth = particles(at, diameters, np.where(whole, "ok", "border")), np.sort(diameters[diameters < 0.8])
    sizes = itk.ParticleSizeDistribution.New()
    for frame in range(3):
        sizes.AddFrame(table[frame::3], (2, 1.5, 2, 1.5, 10), 0.03)
    assert np.median(diameters[whole]) < 0.97 * np.median(truth)
    for fraction in 0.1, 0.5, 0.9:
        assert sizes.GetDiameterByNumber(fraction) == pytest.approx(np.quantile(truth, fraction), rel=0.01)
        assert sizes.GetDiameterByVolume(fraction) == pytest.approx(
            np.interp(fraction, np.cumsum(truth**3) / sum(truth**3), truth), rel=0.02
        )
    assert sizes.GetSauterDiameter() == pytest.approx(sum(truth**3) / sum(truth**2), rel=0.01)
    assert sizes.GetSampledVolume() == pytest.approx(90) and sizes.GetConcentration() == pytest.approx(
        len(truth) / 90, rel=0.01
    )
    assert not sizes.IsCutByDetectionLimit()
    sizes.AddFrame(table[:0], (2, 1.5, 2, 1.5, 10), 0.1)
    assert sizes.IsCutByDetectionLimit()


def test_a_real_spray_is_cut_by_the_limit_and_large_discs_are_not(data, tmp_path):
    spray = run("ReconstructHologram", data / "holograms/spray_near.png", *HE_NE, "--depth", "80mm:180mm").stderr
    discs = save(tmp_path / "h.tif", simulate([(1, 1, 90, 0.1), (2.5, 2, 100, 0.15)]))
    large = run("ReconstructHologram", discs, *HE_NE, "--depth", "80mm:110mm").stderr
    assert "limit cuts" in spray and "limit cuts" not in large
    assert float(re.search(r"By volume.*D50 (\S+) um", large)[1]) == pytest.approx(150, rel=0.03)
    assert float(re.search(r"in (\S+) cm3", large)[1]) == pytest.approx(0.384**2 * 3, rel=1e-3)


def propagate(field, pitch, path):
    """By the exact angular spectrum, through layers of (thickness, index)."""
    squares = np.add.outer(*[fft.fftfreq(len(field), pitch) ** 2] * 2)
    return fft.ifft2(
        fft.fft2(field) * np.exp(2j * np.pi * sum(t * np.sqrt((n / 632.8e-6) ** 2 - squares) for t, n in path))
    )


def test_depths_are_in_the_liquid_behind_air_and_a_window(tmp_path):
    y, x = (np.indices((1536, 1536)) - 1.5) * 0.0025
    field = propagate(np.hypot(x - 1.5, y - 2) > 0.05, 0.0025, [(30, 1.333), (6, 1.52), (40, 1)])
    hologram = save(tmp_path / "h.tif", (abs(field) ** 2).reshape(384, 4, 384, 4).mean((1, 3)))
    options = *HE_NE, "--depth", "10mm:50mm", "--refractive-index", 1.333, "--layers", "40mm:1,6mm:1.52"
    assert good(measure(hologram, *options))["z_um"] == pytest.approx([30000], abs=200)
    run("ReconstructHologram", hologram, *options, "--planes", 5, "--stack", tmp_path / "s.nrrd")
    stack, header = nrrd.read(str(tmp_path / "s.nrrd"))
    assert header["space origin"][2] == pytest.approx(10) and stack[154, 200].argmin() == 2


def test_a_diverging_beam_is_corrected_for(tmp_path):
    """The spherical wave is propagated as it is, on a fine grid, and divided by its own intensity."""
    y, x = (np.indices((2048, 2048)) - 1023.5) * 0.004
    light = np.exp(2j * np.pi * np.sqrt(x**2 + y**2 + 140**2) / 632.8e-6 - ((x**8 + y**8) / 2.6**8))
    lit, shadowed = (
        abs(propagate(light * hole, 0.004, [(60, 1)])) ** 2 for hole in (1, np.hypot(x - 0.6, y + 0.4) > 0.05)
    )
    hologram = save(tmp_path / "h.tif", (shadowed / lit)[448:1600, 448:1600].reshape(384, 3, 384, 3).mean((1, 3)))
    options = "--wavelength", "632.8nm", "--pixel-size", "12um", "--depth", "45mm:75mm", "--source-distance", "200mm"
    (row,) = good(measure(hologram, *options))
    assert [row["x_um"] - 191.5 * 12, row["y_um"] - 191.5 * 12] == pytest.approx([600, -400], abs=4)
    assert row["z_um"] == pytest.approx(60000, abs=200) and row["diameter_um"] == pytest.approx(100, rel=0.04)
    assert "reach the source" in run("ReconstructHologram", hologram, *options[:-1], "70mm", status=1).stderr


@pytest.mark.parametrize("method", ["wavelet", "angular-spectrum"])
def test_autofocus_finds_an_extended_object(method, tmp_path):
    y, x = np.indices((384, 384))
    bars = (abs(x - 190) < 110) & (abs(y - 190) < 100) & ((x * x // 2500 % 3 == 0) | (y // 17 % 5 == 0))
    noise = np.random.default_rng(0).normal(1, 0.02, x.shape)
    hologram = save(tmp_path / "h.tif", abs(propagate(1 - 0.8 * bars, 0.01, [(43.2, 1)])) ** 2 * noise)
    command = "ReconstructHologram", hologram, *HE_NE, "--method", method, "--autofocus", "--depth"
    printed = run(*command, "20mm:70mm", "--focus-image", tmp_path / "f.nrrd").stdout
    assert float(re.fullmatch(r"Sharpest at (\S+) mm.\n", printed)[1]) == pytest.approx(43.2, abs=0.3)
    assert np.corrcoef(nrrd.read(str(tmp_path / "f.nrrd"))[0].T.ravel(), bars.ravel())[0, 1] < -0.7
    assert "outside the depth range" in run(*command, "45mm:55mm", status=1).stderr


def test_a_saved_series_goes_on_in_python():
    fixed = np.random.default_rng(0).integers(0, 256, (80, 80), "u1")
    first, second = (itk.SpeckleCorrelationRegistration.New(fixed, np.roll(fixed, 2, 1), series=True) for _ in range(2))
    first.Update()
    second.ResumeSeries(first.SaveSeries())
    assert second.GetTable()["u"] == pytest.approx(2, abs=1e-3) and second.GetNumberOfEvaluations() == 0
    saved = first.SaveSeries()
    flipped = (saved[:at] + bytes([saved[at] ^ 4]) + saved[at + 1 :] for at in range(0, len(saved), 997))
    for damaged in saved[:-9], saved[:5], *flipped:
        second.ResumeSeries(damaged)
        with pytest.raises(RuntimeError, match="damaged"):
            second.Update()
    with pytest.raises(RuntimeError, match="damaged"):
        second.Update()  # a failed update does not use the bytes up
    second.RestartSeries()
    assert second.GetTable()["u"] == pytest.approx(2, abs=1e-3)


def test_a_filter_that_was_reused_saves_nothing_of_its_earlier_series():
    small, large = (np.random.default_rng(0).integers(0, 256, (side, side), "u1") for side in (60, 200))
    used = itk.SpeckleCorrelationRegistration.New(small, small, series=True, step=20)
    used.Update()
    used.SeriesOff()
    used.SetFixedImage(large)
    used.SetMovingImage(large)
    used.Update()
    assert len(used.SaveSeries()) < small.nbytes

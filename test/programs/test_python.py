"""Our classes in the itk package. The wheel must be installed, as ./dev test does."""

import gc
import pickle
import signal
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import filters
import numpy as np
import pytest
from speckles import affine, pair, rotation
from support import random_image, run, save

pytest.importorskip("itk_opticalmetrology")
itk = pytest.importorskip("itk")
pd = pytest.importorskip("pandas")

DTYPES = {"u1": "UC", "u2": "US", "i2": "SS", "f4": "F", "f8": "D"}
OPTICS = {"wavelength": 632.8e-6, "minimum_depth": 80, "maximum_depth": 100}
PICTURE = random_image(np.random.default_rng(0), (40, 50), "u1")


@pytest.fixture
def ours(device):
    """The class or function of this name for the device."""
    prefixes = {"cpu": ("", ""), "cuda": ("Cuda", "cuda_"), "opencl": ("GPU", "gpu_")}[device]
    return lambda name: getattr(itk, prefixes[name.islower()] + name)


@pytest.fixture(scope="module")
def hologram():
    return np.array(
        itk.hologram_simulation_source(size=(256, 200), spacing=0.01, wavelength=632.8e-6, discs=[(1.2, 1, 90, 0.08)])
    )


@pytest.mark.parametrize("shape", [(33, 47), (6, 20, 9)])
@pytest.mark.parametrize("dtype", DTYPES)
def test_functions_equal_the_classes_in_cxx(device, ours, dtype, shape):
    array, cxx = random_image(np.random.default_rng(1), shape, dtype), filters.Run(device)
    for name in "scharr", "prewitt":
        edges = ours(name + "_image_filter")(array, spacing=(2, 0.5, 3)[: len(shape)])
        assert edges.dtype == "f4"
        assert np.array_equal(
            edges, filters.detect_edges(cxx, array, operator=name, spacing=(3, 0.5, 2)[-len(shape) :])[0]
        )
    mask = array > np.median(array)
    assert np.array_equal(
        ours("histogram_equalization")(array, mask=mask), filters.equalize(cxx, array, mask.view("u1"))
    )
    tiled = ours("contrast_limited_histogram_equalization")(array, tiles=2, clip_limit=3)
    assert np.array_equal(tiled, filters.equalize(cxx, array, tiles=(2,) * len(shape), clip=3))


def test_every_class_has_every_type(ours):
    names = ["ScharrImageFilter", "PrewittImageFilter", "HistogramEqualization", "ContrastLimitedHistogramEqualization"]
    holographic = [
        "WaveletHologramReconstructionFilter",
        "AngularSpectrumHologramReconstructionFilter",
        "HologramParticleFilter",
    ]
    for name in (*names, "SpeckleCorrelationRegistration", *holographic):
        template = ours(name)
        inputs = {
            itk.Image[getattr(itk, pixel), d]
            for pixel in DTYPES.values()
            for d in (2, 3)[: 1 if name in holographic else 2]
        }
        assert {key[0] for key in template} == inputs
        for key in template:
            filter = template[key].New()
            assert isinstance(filter, itk.ProcessObject) and filter.GetNameOfClass().endswith(name)
            assert filter.GetReferenceCount() == 1 and "NumberOfWorkUnits" in str(filter).replace(" Of ", "Of").replace(
                " Units", "Units"
            )


def test_holograms(ours, hologram):
    stack = ours("wavelet_hologram_reconstruction_filter")(hologram, spacing=0.01, number_of_planes=5, **OPTICS)
    assert stack.shape == (5, 200, 256) and stack[2, 100, 120] < 0.5 < 0.9 < stack[2, 20, 20]
    types = itk.Image[itk.F, 2], itk.Image[itk.complex[itk.F], 3]
    field, amplitude = (
        ours("angular_spectrum_hologram_reconstruction_filter")(
            hologram, spacing=0.01, number_of_planes=3, **OPTICS, **more
        )
        for more in ({"ttype": types}, {})
    )
    assert abs(field) == pytest.approx(amplitude, abs=1e-5)
    light = np.linspace(100, 200, 256).astype("u1") * np.ones((200, 1), "u1")
    table = pd.DataFrame(ours("hologram_particle_filter")(hologram * light, background=light, spacing=0.01, **OPTICS))
    assert table[["x", "y", "z", "diameter"]].to_numpy() == pytest.approx(np.array([[1.2, 1, 90, 0.08]]), rel=0.03)
    assert table["status"].tolist() == ["ok"]


def test_speckle_tables_and_transform(ours):
    motion = affine(rotation(3) @ np.diag([1.02, 1]), (1, 2), 60)
    fixed, moving = pair((120, 140), motion, noise=0)
    correlation = ours("SpeckleCorrelationRegistration").New(
        fixed, moving.astype("u2"), spacing=0.5, mask=fixed > 0, step=12
    )
    strain = itk.StrainWindowImageFilter.New(correlation, measure="engineering", window_size=3)
    table = pd.DataFrame(strain.GetTable() | correlation.GetTable())
    assert (table["status"] == "ok").all()
    assert 2 * table[["u", "v"]].to_numpy() == pytest.approx(motion(2 * table[["x", "y"]].to_numpy()), abs=0.02)
    assert table[["exx", "eyy", "e1"]].mean().tolist() == pytest.approx([0.02, 0, 0.02], abs=1e-4)
    assert itk.measure_noise_floor(strain)["standard_deviation"][0] == pytest.approx(table["exx"].std(), rel=1e-3)

    image = correlation.GetMovingImage()
    back = itk.resample_image_filter(
        image, transform=correlation.GetTransform(), use_reference_image=True, reference_image=image
    )
    assert abs(np.asarray(back).astype(float) - fixed)[10:-10, 10:-10].mean() < 6

    fields = ours("speckle_correlation_registration")(fixed, moving, spacing=0.5, step=12)
    assert fields.displacement.reshape(-1, 2) == pytest.approx(table[["u", "v"]].to_numpy(), abs=1e-4)
    tensors = itk.strain_window_image_filter(
        fields.displacement, spacing=6, measure="engineering", window_size=3
    ).strain
    assert tensors[..., 0].ravel() == pytest.approx(table["exx"].to_numpy(), abs=1e-5)
    correlation.SetPoints([(30.2, 25)])
    assert correlation.GetTable()["u"] == pytest.approx(motion(np.array([60.4, 50]))[:1] / 2, abs=0.01)


def test_a_pipeline_is_lazy_and_joins_the_stock_filters(ours, tmp_path):
    reader = itk.ImageFileReader.New(FileName=str(save(tmp_path / "a.png", PICTURE)))
    equalize = ours("HistogramEqualization").New(reader)
    edges = ours("ScharrImageFilter").New(equalize, Normalize=False)
    total = itk.StatisticsImageFilter.New(edges)
    progress = []
    edges.AddObserver(itk.ProgressEvent(), lambda: progress.append(edges.GetProgress()))
    assert equalize.GetOutput().GetBufferedRegion().GetNumberOfPixels() == 0
    total.Update()
    raw = total.GetMaximum()
    assert (
        raw == itk.scharr_image_filter(itk.histogram_equalization(PICTURE), normalize=False).max() and progress[-1] == 1
    )
    count = len(progress)
    edges.Update()
    assert len(progress) == count
    edges.NormalizeOn()
    total.Update()
    assert total.GetMaximum() == pytest.approx(raw / 32)
    output = edges.GetOutput()
    edges = total = equalize = reader = None
    gc.collect()
    assert np.asarray(output).max() == pytest.approx(raw / 32)


def test_images_keep_their_geometry(ours):
    image = itk.image_from_array(PICTURE)
    image.SetSpacing((2, 3))
    image.SetOrigin((5, -1))
    mask = itk.image_from_array((PICTURE > 50) * np.float32(0.5))
    mask.CopyInformation(image)
    first, second = (
        ours("histogram_equalization")(image, mask=mask),
        ours("histogram_equalization")(image, mask=PICTURE > 200),
    )
    assert tuple(first.GetSpacing()) == (2, 3) and tuple(first.GetOrigin()) == (5, -1)
    assert np.array_equal(first, itk.histogram_equalization(PICTURE, mask=PICTURE > 50)) and not np.array_equal(
        first, second
    )


def test_arrays_are_shared_kept_alive_and_let_go(ours):
    array = PICTURE.copy()
    edges, alive = ours("ScharrImageFilter").New(array), weakref.ref(array)
    edges.Update()
    array[:] = 7
    del array
    edges.Modified()
    edges.Update()
    assert not np.asarray(edges.GetOutput()).any()
    del edges
    assert alive() is None
    array = PICTURE.copy()
    alive = weakref.ref(array)
    ours("scharr_image_filter")(array)
    del array
    assert alive() is None


def test_a_result_is_never_overwritten(ours):
    results = [ours("scharr_image_filter")(PICTURE * np.float32(k))[1:] for k in range(1, 6)]
    for k, result in enumerate(results, 1):
        assert result == pytest.approx(k * results[0], rel=1e-5, abs=1e-3)
    assert all(result.flags.writeable for result in results)


def test_arrays_as_they_come(ours):
    expected, frozen = itk.scharr_image_filter(PICTURE // 2), PICTURE // 2
    frozen.flags.writeable = False
    unaligned = np.frombuffer(b"0" + frozen.astype("f4").tobytes(), "f4", offset=1).reshape(frozen.shape)
    others = [frozen.astype(dtype) for dtype in ("i1", "i4", "u8", "f2", ">u2")]
    for array in frozen, unaligned, np.asfortranarray(frozen), frozen[::-1].copy()[::-1], frozen.tolist(), *others:
        assert ours("scharr_image_filter")(array) == pytest.approx(expected, rel=1e-5)


def test_errors_name_their_cause(ours):
    scharr = ours("scharr_image_filter")
    for error, words, call in [
        (ValueError, "2 or 3 axes", lambda: scharr(np.ones(5))),
        (ValueError, "colour picture or a volume", lambda: scharr(np.ones((5, 5, 3)))),
        (TypeError, "real numbers", lambda: scharr(np.ones((5, 5), complex))),
        (TypeError, "no setting sigma", lambda: scharr(PICTURE, sigma=2)),
        (ValueError, "magnitude, sum, maximum, component", lambda: scharr(PICTURE, response="norm")),
        (ValueError, "whole number", lambda: scharr(PICTURE, component=-1)),
        (ValueError, "spacing=", lambda: scharr(PICTURE, spacing=(1, 0))),
        (TypeError, "cannot hold", lambda: ours("ScharrImageFilter").New(PICTURE).SetInput(PICTURE * 0.5)),
        (RuntimeError, "mask", lambda: ours("histogram_equalization")(PICTURE, mask=PICTURE[1:])),
        (RuntimeError, "unit", lambda: ours("hologram_particle_filter")(PICTURE, **OPTICS)),
    ]:
        with pytest.raises(error, match=words):
            call()
    assert scharr(PICTURE, response=itk.EdgeEnums.Response_Sum).any()


@pytest.fixture
def ctrl_c():
    """A script's background jobs ignore the signal, and so would Python and its children."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("ctrl_c")
@pytest.mark.parametrize("observed", [False, True])
def test_other_threads_run_meanwhile_and_ctrl_c_stops_it(ours, observed):
    """The job would take over a second on the fastest GPU. With an observer, Ctrl-C lands in that."""
    fixed, moving = pair((2000, 2000), affine(shift=0.5))
    slow = ours("SpeckleCorrelationRegistration").New(fixed, moving, step=1, subset_size=101)
    aborted = threading.Event()
    slow.AddObserver(itk.AbortEvent(), aborted.set)
    if observed:
        slow.AddObserver(itk.ProgressEvent(), lambda: None)

    def interrupt():
        while slow.GetProgress() == 0:
            time.sleep(0.001)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        slow.Update()
    assert aborted.is_set() and slow.GetProgress() < 0.9
    slow.SetStep(200)
    assert slow.GetTable()["u"] == pytest.approx(0.5, abs=0.01)


@pytest.mark.usefixtures("ctrl_c")
def test_a_program_that_catches_ctrl_c_in_an_observer_ends_well():
    script = """
import itk, signal
edges = itk.ScharrImageFilter.New([[1.0, 2.0]])
tag = edges.AddObserver(itk.StartEvent(), lambda: signal.raise_signal(signal.SIGINT))
try:
    edges.Update()
except KeyboardInterrupt:
    edges.RemoveObserver(tag)
    edges.Update()
    print(itk.array_from_image(edges.GetOutput()))
"""
    result = run(sys.executable, "-c", script)
    assert (result.stdout, result.stderr) == ("[[0.5 0.5]]\n", "")


def test_functions_run_on_several_threads_and_pickle(ours):
    function = pickle.loads(pickle.dumps(ours("prewitt_image_filter")))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(function, [PICTURE * np.float32(k) for k in range(1, 40)]))
    assert [result.max() / results[0].max() for result in results] == pytest.approx(range(1, 40))


def test_docstrings(ours):
    text = ours("speckle_correlation_registration").__doc__
    assert "subset_size: The subset's side" in text and "mask: Nonzero" in text
    assert "3, 10, 3" in itk.ScharrImageFilter.__doc__ and "3, 10, 3" in itk.scharr_image_filter.__doc__


def test_a_factory_changes_new_where_its_device_works(device):
    prefix = {"cpu": "Cuda", "cuda": "Cuda", "opencl": "GPU"}[device]
    hide = "import os; os.environ['CUDA_VISIBLE_DEVICES'] = ''\n" * (device == "cpu")
    register = f"import itk; itk.{prefix}ScharrImageFilterFactory.RegisterOneFactory()\n"
    use = "edges = itk.ScharrImageFilter.New([[1.0, 2.0]]); edges.Update(); print(edges.GetNameOfClass())"
    name = run(sys.executable, "-c", hide + register + use).stdout
    assert name == prefix * (device != "cpu") + "ScharrImageFilter\n"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("itk.__version__ = '6.0.0'", "is version 6.0.0"),
        ("import ctypes; ctypes.CDLL = lambda _: None", "another C++ ABI"),
    ],
)
def test_another_itk_is_refused(change, words):
    error = run(sys.executable, "-c", f"import itk; itk.Image; {change}; itk.ScharrImageFilter", status=1).stderr
    assert "ImportError" in error and words in error


def test_xarrays_in_any_order_of_axes_outlive_their_owner():
    xarray = pytest.importorskip("xarray")
    picture, mask = PICTURE[:, :40].astype("f4"), np.arange(40) < np.full((40, 1), 9)
    axes = {"x": 0.5 * np.arange(40), "y": 0.5 * np.arange(40)}
    turned, turned_mask = (xarray.DataArray(array.T, axes, ("x", "y")) for array in (picture, mask))
    flat = itk.histogram_equalization(turned, mask=turned_mask)
    assert np.array_equal(flat.transpose("y", "x"), itk.histogram_equalization(picture, mask=mask))

    edges = itk.ScharrImageFilter.New(picture)
    edges.SetInput(turned * 2)
    gc.collect()
    others = [np.zeros_like(picture) for _ in range(20)]
    edges.Update()
    assert others and np.array_equal(edges.GetOutput(), itk.scharr_image_filter(2 * picture, spacing=0.5))


def test_xarrays_keep_their_coordinates_through_speckle_and_strain():
    xarray = pytest.importorskip("xarray")
    axes = {"y": 3 + 0.02 * np.arange(90), "x": 0.02 * np.arange(100)}
    images = pair((90, 100), affine(np.diag([1.01, 1])))
    fixed, moving = (xarray.DataArray(image.astype("i4"), axes) for image in images)
    strain = itk.strain_window_image_filter(itk.speckle_correlation_registration(fixed, moving).displacement).strain
    assert strain.y[0] == pytest.approx(3 + 0.02 * 16) and np.nanmedian(strain[..., 0]) == pytest.approx(0.01, abs=2e-4)
    with pytest.raises(ValueError, match="along y must ascend"):
        itk.scharr_image_filter(fixed[::-1])


@pytest.mark.parametrize("named", [False, True])
def test_later_arrays_keep_the_spacing(named):
    template = itk.ScharrImageFilter
    edges = (template[itk.Image[itk.UC, 2], itk.Image[itk.F, 2]] if named else template).New(PICTURE, spacing=0.01)
    edges.SetInput(PICTURE[::-1])
    edges.Update()
    assert np.array_equal(edges.GetOutput(), itk.scharr_image_filter(PICTURE[::-1], spacing=0.01))


def test_an_array_takes_the_start_index_of_the_first_image():
    image = itk.image_from_array(PICTURE)
    image.SetRegions(itk.ImageRegion[2]((7, -3), PICTURE.shape[::-1]))
    flat = itk.histogram_equalization(image, mask=PICTURE > 99)
    assert np.array_equal(flat, itk.histogram_equalization(PICTURE, mask=PICTURE > 99))

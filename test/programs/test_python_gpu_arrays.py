"""CuPy's and PyTorch's arrays, in and out on the device."""

import gc

import numpy as np
import pytest
from speckles import affine, pair
from support import random_image

pytest.importorskip("itk_opticalmetrology")
itk = pytest.importorskip("itk")
cupy = pytest.importorskip("cupy")
torch = pytest.importorskip("torch")
pytestmark = pytest.mark.usefixtures("device")

PICTURE = random_image(np.random.default_rng(0), (301, 403), "u1")
LIBRARIES = pytest.mark.parametrize(
    "upload", [cupy.asarray, lambda array: torch.from_numpy(array).cuda()], ids=["cupy", "torch"]
)


def host(array):
    return array.get() if isinstance(array, cupy.ndarray) else array.cpu().numpy()


@LIBRARIES
@pytest.mark.parametrize("dtype", ["u1", "i2", "i4", "f2", "f4", "f8"])
def test_results_stay_on_the_device(upload, dtype):
    picture = PICTURE.astype(dtype)
    array = upload(picture)
    flat = itk.histogram_equalization(array, mask=array > 9)
    edges = itk.scharr_image_filter(flat, spacing=2)
    assert type(edges) is type(array) and edges.__dlpack_device__() == array.__dlpack_device__()
    expected = itk.histogram_equalization(picture, mask=picture > 9)
    assert np.array_equal(host(flat), expected)
    assert host(edges) == pytest.approx(itk.scharr_image_filter(expected, spacing=2), rel=1e-4, abs=1e-3)


@LIBRARIES
def test_strided_and_unaligned_arrays(upload):
    for cut in lambda a: a.T, lambda a: a[::2, 5:], lambda a: a[1:]:
        assert np.array_equal(
            host(itk.histogram_equalization(cut(upload(PICTURE)))), itk.histogram_equalization(cut(PICTURE))
        )


@LIBRARIES
def test_memory_is_shared_and_outlives_its_owner(upload):
    array = upload(PICTURE)
    edges, result = itk.CudaScharrImageFilter.New(array), itk.histogram_equalization(array)
    edges.Update()
    array //= 2
    del array
    itk.release_optical_metrology_memory()
    gc.collect()
    others = [itk.histogram_equalization(upload(255 - PICTURE)) for _ in range(4)]
    edges.Modified()
    edges.Update()
    assert np.asarray(edges.GetOutput()) == pytest.approx(itk.scharr_image_filter(PICTURE // 2), rel=1e-5)
    assert (
        np.array_equal(host(result), itk.histogram_equalization(PICTURE))
        and len({host(o).tobytes() for o in others}) == 1
    )


def test_work_on_the_callers_stream_comes_first():
    source, array = torch.from_numpy(PICTURE).cuda(), torch.zeros(PICTURE.shape, dtype=torch.uint8).cuda()
    itk.histogram_equalization(array)
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        array.copy_(source)
        result = itk.histogram_equalization(array)
        torch.cuda._sleep(200_000_000)
        late = result.clone()
        del result  # its memory is free for the next call, but is still to be read
        itk.histogram_equalization(torch.zeros_like(array))
    torch.cuda.synchronize()
    assert np.array_equal(host(late), itk.histogram_equalization(PICTURE))


@LIBRARIES
def test_stacks_and_fields(upload):
    optics = {"spacing": 0.01, "wavelength": 632.8e-6, "minimum_depth": 20, "maximum_depth": 30, "number_of_planes": 3}
    for function in itk.wavelet_hologram_reconstruction_filter, itk.angular_spectrum_hologram_reconstruction_filter:
        assert host(function(upload(PICTURE), **optics)) == pytest.approx(function(PICTURE, **optics), abs=1e-4)
    fixed, moving = map(upload, pair((100, 100), affine(shift=1.5)))
    assert host(itk.speckle_correlation_registration(fixed, moving, mask=fixed > 0).displacement) == pytest.approx(
        1.5, abs=0.02
    )


def test_a_tensor_on_the_host_has_no_channel_axis():
    volume = random_image(np.random.default_rng(0), (5, 20, 30), "f4")
    assert torch.equal(
        itk.prewitt_image_filter(torch.from_numpy(volume)), torch.from_numpy(itk.prewitt_image_filter(volume))
    )


@LIBRARIES
def test_the_pixels_of_an_input_can_be_read(upload):
    assert itk.CudaScharrImageFilter.New(upload(PICTURE)).GetInput().GetPixel([5, 3]) == PICTURE[3, 5]

"""Other tools, with subsets of 33 pixels and first-order shape functions.

Each returns its seconds, and its points and displacements with x first. Where a tool has a global step after its local
one, that is off: it only adds time.
"""

import contextlib
import io
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from filters import THREADS


def _timed(function):
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        start = time.perf_counter()
        result = function()
        return time.perf_counter() - start, result


def pyvale(fixed, moving, step):
    from pyvale import dic

    with tempfile.TemporaryDirectory() as folder:
        options = {"subset_size": 33, "subset_step": step, "num_threads": THREADS, "max_displacement": 32}
        output = {"output_basepath": folder, "output_binary": True, "print_level": 0}
        seed = [len(fixed) // 2] * 2
        seconds, _ = _timed(
            lambda: dic.calculate_2d(fixed, moving, np.ones(fixed.shape, bool), seed, **options, **output)
        )
        result = dic.import_2d(list(Path(folder).glob("dic_results_*")), ",", True, "column", 0)
    return (
        seconds,
        np.column_stack([result.ss_x.ravel(), result.ss_y.ravel()]),
        np.column_stack([result.u_px.ravel(), result.v_px.ravel()]),
    )


def al_dic(fixed, moving, step):
    from al_dic.core.config import dicpara_default
    from al_dic.core.data_structures import GridxyROIRange
    from al_dic.core.pipeline import run_aldic

    span = 0, len(fixed) - 1
    sizes = {
        "winsize": 32,
        "winstepsize": step,
        "winsize_min": min(step, 8),
        "gridxy_roi_range": GridxyROIRange(span, span),
    }
    settings = dicpara_default(**sizes, use_global_step=False, show_plots=False)
    images, masks = [fixed / 255, moving / 255], [np.ones(fixed.shape)] * 2
    seconds, result = _timed(lambda: run_aldic(settings, images, masks, compute_strain=False))
    return seconds, result.dic_mesh.coordinates_fem, result.result_disp[0].U.reshape(-1, 2)


def al_dvc(fixed, moving, step):
    from al_dvc.core.config import dvcpara_default
    from al_dvc.core.pipeline import run_aldvc

    settings = dvcpara_default(winsize=32, winstepsize=step, use_global_step=False, n_threads=THREADS, verbose=False)
    seconds, result = _timed(lambda: run_aldvc(settings, [fixed, moving], compute_strain=False))
    return seconds, result.dvc_mesh.coordinates, result.result_disp[0].U


def spam(fixed, moving, step):
    """It starts from the true whole-pixel shifts, and so searches for nothing."""
    import spam.DIC
    from speckles import loaded_specimen

    line = np.arange(24, len(fixed) - 24, step)
    nodes = np.stack(np.meshgrid(line, line, line, indexing="ij"), -1).reshape(-1, 3)
    starts = np.tile(np.eye(4), (len(nodes), 1, 1))
    starts[:, :3, 3] = np.rint(loaded_specimen(len(fixed), 3)[2](nodes[:, ::-1] * 1.0))[:, ::-1]
    seconds, result = _timed(
        lambda: spam.DIC.ldic(fixed, moving, nodes, np.full(3, 16), processes=THREADS, PhiField=starts)
    )
    return seconds, nodes[:, ::-1], result[0][:, 2::-1, 3]


IMAGES = {"pyvale": pyvale, "al-dic": al_dic}
VOLUMES = {"al-dvc": al_dvc, "spam": spam}

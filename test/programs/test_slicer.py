"""The programs as Slicer's command-line modules, driven from their XML as ctk-cli reads it."""

import re
import shutil

import nrrd
import numpy as np
import pydicom
import pytest
from ctk_cli import CLIModule
from speckles import affine, pair, rotation
from support import HE_NE, good, read_table, run, save

PROGRAMS = "CorrelateSpeckle", "DetectEdges", "EqualizeHistogram", "ReconstructHologram", "SimulateHologram"
AXES = np.array([[0, 0.5, 0], [-0.5, 0, 0], [0, 0, 2]])


def drive(program, folder, **values):
    """Passes every flag with its default, as Slicer does. Returns the scalar results."""
    positional, flags, returned = CLIModule(shutil.which(program)).classifyParameters()
    command = [program, "--returnparameterfile", folder / "returned"]
    for parameter in flags:
        value = values.pop(parameter.name, parameter.default)
        if parameter.typ == "boolean":
            command += [parameter.longflag] * bool(value)
        elif value is not None or parameter.typ == "string":
            command += [parameter.longflag, "" if value is None else value]
    output = run(*command, *[values.pop(parameter.name) for parameter in positional]).stdout
    assert not values
    assert output.startswith("<filter-start>") and output.endswith("</filter-end>\n")
    progress = [float(value) for value in re.findall("<filter-progress>(.*)</filter-progress>", output)]
    assert progress == sorted(progress) and progress[-1] == 1
    results = dict(line.split(" = ") for line in (folder / "returned").read_text().splitlines())
    assert set(results) <= {parameter.name for parameter in returned}
    return {name: float(value) for name, value in results.items()}


def volume(path, picture):
    """A picture as Slicer saves it: one slice deep, with its geometry."""
    header = {"space": "left-posterior-superior", "space directions": AXES, "space origin": [1, 2, 3]}
    nrrd.write(str(path), picture.T[..., None], header)
    return path


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_description_has_every_option(program):
    xml = run(program, "--xml")
    assert xml.stdout.startswith("<?xml") and xml.stderr == ""
    flags = {parameter.longflag for parameter in CLIModule(shutil.which(program)).parameters() if parameter.longflag}
    listed = {
        flag[:2] + flag[2:].replace("-", "_")
        for flag in re.findall(r"^ +(--[a-z-]+)", run(program, "--help").stdout, re.MULTILINE)
    }
    assert flags - {"--xml_progress"} == listed - {"--version", "--xml"}


def test_edges_and_equalisation(tmp_path):
    source = volume(tmp_path / "in.nrrd", np.tile(np.arange(40, dtype="u2") * 3, (30, 1)))
    assert drive("DetectEdges", tmp_path, **{"in": source, "out": tmp_path / "e.nrrd"}) == {"threshold_used": 0}
    drive("EqualizeHistogram", tmp_path, **{"in": source, "out": tmp_path / "q.nrrd"})
    (edges, header), (flat, _) = (nrrd.read(str(tmp_path / name)) for name in ("e.nrrd", "q.nrrd"))
    assert edges[1:-1] == pytest.approx(6) and flat.max() == 65535 and header["space directions"] == pytest.approx(AXES)


def test_holograms(tmp_path):
    optics = {"wavelength": "632.8nm", "pixel_size": "10um", "depth": "80mm:110mm"}
    drive("SimulateHologram", tmp_path, out=tmp_path / "h.nrrd", size="300", count=5, **optics)
    source = volume(tmp_path / "v.nrrd", nrrd.read(str(tmp_path / "h.nrrd"))[0].T)
    outputs = {"particles": tmp_path / "p.csv", "markups": tmp_path / "m.fcsv", "focus_image": tmp_path / "f.nrrd"}
    results = drive("ReconstructHologram", tmp_path, hologram=source, **optics, **outputs)
    table = good(read_table((tmp_path / "p.csv").read_text()))
    assert np.array_equal(
        table, good(read_table(run("ReconstructHologram", tmp_path / "h.nrrd", *HE_NE, "--depth", "80mm:110mm").stdout))
    )
    assert results["particle_count"] == len(table) > 2 and results["d50_by_number_um"] > 40
    points = np.loadtxt(tmp_path / "m.fcsv", delimiter=",", usecols=(1, 2, 3))
    assert 1000 * points == pytest.approx(
        np.column_stack([1000 - table["y_um"], 2000 + table["x_um"], table["z_um"]]), abs=1
    )


def test_speckle_gives_a_transform_without_gaps(tmp_path):
    motion = affine(rotation(4), (12, 0), 50)
    reference, deformed = (volume(tmp_path / f"{i}.nrrd", image) for i, image in enumerate(pair((100, 100), motion)))
    outputs = {"transform": tmp_path / "t.nrrd", "table": tmp_path / "t.csv"}
    results = drive("CorrelateSpeckle", tmp_path, reference=reference, deformed=deformed, subset=17, **outputs)
    assert 0 < results["ok_count"] < results["point_count"] and abs(results["mean_exx"]) < 2e-4
    field, header = nrrd.read(str(tmp_path / "t.nrrd"))
    assert field.shape[0] == 3 and field.shape[3] == 1 and header["kinds"][0] == "vector"
    places = header["space origin"] + np.moveaxis(np.indices(field.shape[1:]), 0, -1) @ header["space directions"][1:]
    pixels = ((places - (1, 2, 3)) @ np.linalg.inv(AXES))[..., :2]
    assert np.moveaxis(field, 0, -1) == pytest.approx(motion(pixels) @ AXES[:2], abs=0.05)


def test_dicom_is_read_with_its_rescaling_and_spacing(tmp_path):
    pixels = np.tile(np.arange(40, dtype="u2") * 100, (30, 1))
    dicom = pydicom.Dataset()
    dicom.SOPClassUID, dicom.Modality = pydicom.uid.CTImageStorage, "CT"
    dicom.set_pixel_data(pixels, "MONOCHROME2", 12)
    dicom.PixelSpacing, dicom.RescaleSlope, dicom.RescaleIntercept = [0.25, 0.5], 2, -1024
    dicom.save_as(tmp_path / "IM0001", enforce_file_format=True)
    run("DetectEdges", tmp_path / "IM0001", tmp_path / "e.nrrd")
    assert nrrd.read(str(tmp_path / "e.nrrd"))[0][1:-1] == pytest.approx(400)
    assert "Cannot write" in run("DetectEdges", save(tmp_path / "p.png", pixels), tmp_path / "e.dcm", status=1).stderr

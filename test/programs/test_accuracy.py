"""The stated accuracy, with default settings."""

import pytest
import scenes


def test_simulated_discs(tmp_path):
    score = scenes.discs(tmp_path)
    assert min(score["recall"], score["precision"]) >= 0.99
    assert max(score["x_px"], score["y_px"]) <= 0.2
    assert score["depth_diameters"] <= 1
    assert score["diameter"] <= 0.025
    assert score["wrong"] <= 0.02


def test_dense_coal_powder(tmp_path):
    score = scenes.coal(tmp_path)
    assert score["recall"] >= 0.5
    assert score["precision"] >= 0.97
    assert abs(score["median_size_error"]) <= 0.12


def test_dot_plate(data):
    score = scenes.plate(data)
    assert score["depth_mm"] == pytest.approx(129.65, abs=0.5)
    assert score["diameter_um"] == pytest.approx(70, abs=5)
    assert score["within_1mm"] >= 1500
    assert score["beyond_3mm"] <= 0.1


@pytest.mark.parametrize(
    ("scene", "pairs", "apart", "tolerance"), [(scenes.droplets, 30, 64.8, 0.5), (scenes.spray, 100, 80, 0.7)]
)
def test_two_cameras_agree(data, scene, pairs, apart, tolerance):
    score = scene(data)
    assert score["pairs"] >= pairs
    assert score["difference_mm"] == pytest.approx(apart, abs=tolerance)
    assert score["spread_mm"] <= 0.2

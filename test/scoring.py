"""Compares measured particles with a truth, or with another camera's. Lengths are in micrometres."""

import numpy as np
from scipy.spatial import KDTree
from support import good

COLUMNS = ["x_um", "y_um", "z_um", "diameter_um"]


def rows(table):
    return np.column_stack([table[name] for name in COLUMNS])


def match(found, truth, pitch):
    """For each found row its true one's index, or -1: within half a diameter or 3 pixels, and 3 mm; one to one."""
    lateral = np.linalg.norm(found[:, None, :2] - truth[:, :2], axis=2) / np.maximum(truth[:, 3] / 2, 3 * pitch)
    distance = np.maximum(lateral, np.abs(found[:, None, 2] - truth[:, 2]) / 3000)
    partner = np.full(len(found), -1)
    for i, j in sorted(np.argwhere(distance < 1), key=lambda pair: distance[*pair]):
        if partner[i] < 0 and j not in partner:
            partner[i] = j
    return partner


def score_discs(fields, pitch=10, size=1024):
    """Pools [(table, truth), ...]. Recall and errors are for discs 40 pixels from the frame and 10 from each other."""
    errors, eligible, false, wrong, reported = [], 0, 0, 0, 0
    for table, truth in fields:
        found = rows(good(table))
        partner = match(found, truth, pitch)
        gaps = np.linalg.norm(truth[:, None, :2] - truth[:, :2], axis=2) - (truth[:, None, 3] + truth[:, 3]) / 2
        np.fill_diagonal(gaps, np.inf)
        inside = (truth[:, :2].min(axis=1) >= 40 * pitch) & (truth[:, :2].max(axis=1) <= (size - 41) * pitch)
        clear = inside & (gaps.min(axis=1) >= 10 * pitch)
        real = partner >= 0
        error = (found - truth[partner])[real]
        diameter = truth[partner[real], 3]
        errors.append(np.column_stack([error[:, :2] / pitch, error[:, 2:] / diameter[:, None]])[clear[partner[real]]])
        eligible += clear.sum()
        false += (~real).sum()
        wrong += (~real).sum() + ((np.abs(error[:, 2]) > 1000) | (np.abs(error[:, 3]) > 0.1 * diameter)).sum()
        reported += len(found)
    errors = np.concatenate(errors)
    x, y, depth, diameter = np.sqrt((errors**2).mean(axis=0))
    return {
        "recall": len(errors) / eligible,
        "precision": len(errors) / (len(errors) + false),
        "x_px": x,
        "y_px": y,
        "depth_diameters": depth,
        "diameter": diameter,
        "wrong": wrong / reported,
    }


def score_powder(table, truth, pitch):
    found = rows(good(table))
    real = match(found, truth, pitch) >= 0
    return {
        "recall": real.sum() / len(truth),
        "precision": real.mean(),
        "median_size_error": np.median(found[:, 3]) / np.median(truth[:, 3]) - 1,
        "recall_with_flagged": (match(rows(table), truth, pitch) >= 0).sum() / len(truth),
    }


def score_plate(table, depth=129650):
    found = rows(good(table))
    off = np.abs(found[:, 2] - depth)
    return {
        "depth_mm": np.median(found[:, 2]) / 1000,
        "diameter_um": np.median(found[:, 3]),
        "within_1mm": (off < 1000).sum(),
        "beyond_3mm": (off > 3000).mean(),
    }


def score_cameras(near, far, known):
    """Pairs particles by x and y alone. `known` pairs, in pixels of 10 um, give the cameras' shift and rotation."""
    near, far = rows(good(near)), rows(good(far))
    source = np.column_stack([known["near_x_px"] * 10, known["near_y_px"] * 10, np.ones(len(known))])
    mapping = np.linalg.lstsq(source, np.column_stack([known["far_x_px"], known["far_y_px"]]) * 10, rcond=None)[0]
    distance, partner = KDTree(far[:, :2]).query(near[:, :2] @ mapping[:2] + mapping[2])
    difference = (far[partner, 2] - near[:, 2])[distance < 20] / 1000
    median = np.median(difference)
    return {
        "pairs": len(difference),
        "difference_mm": median,
        "spread_mm": 1.4826 * np.median(np.abs(difference - median)),
    }

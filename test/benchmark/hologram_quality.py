"""How right the particles are."""

import tempfile
from pathlib import Path

import scenes
from support import DATA


def accuracy():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for options in (), ("--method", "angular-spectrum"), ("--planes", "100"), ("--planes", "40"):
            yield {"scene": " ".join(["discs", *options])} | scenes.discs(folder, options=options)
        yield {"scene": "coal"} | scenes.coal(folder)
    for scene in (scenes.plate, scenes.droplets, scenes.spray) if DATA.is_dir() else ():
        yield {"scene": scene.__name__} | scene(DATA)

#!/usr/bin/env bash
# Installs the wheel in dist into a clean virtual environment outside the checkout, and does the main job from it.
# Usage: wheel.sh PYTHON
set -euo pipefail
wheel=$(ls "$(cd "$(dirname "$0")/.." && pwd)"/dist/*.whl)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$1" -m venv "$work/venv"
cd "$work"
venv/bin/pip install --quiet "$wheel"

# Whatever the package takes from a later C++ runtime than GCC 12's, it must carry itself.
package=$(echo venv/lib/python*/site-packages/itk_opticalmetrology)
symbols() { nm --dynamic --format=just-symbols "$@" | sed 's/@@/@/' | sort -u; }
needed=$(symbols --undefined-only "$package"/{*.so,bin/*,lib/*} | grep -E '@(GLIBCXX_3\.4\.(3[1-9]|[4-9].)|CXXABI_1\.3\.(1[4-9]|[2-9].))$')
missing=$(comm -23 <(echo "$needed") <(symbols --defined-only "$package/lib/libom-stdc++.so.6"))
[[ -z $missing ]] || { echo "Backports.cxx lacks $missing" >&2; exit 1; }

clean=(env -i PATH="$work/venv/bin:/usr/bin:/bin")
optics=(--wavelength 632.8nm --pixel-size 10um --depth 80mm:120mm)
"${clean[@]}" SimulateHologram hologram.png "${optics[@]}" --size 512 --count 10
"${clean[@]}" ReconstructHologram hologram.png "${optics[@]}" --particles particles.csv
"${clean[@]}" python - <<'PYTHON'
import csv, sys
import itk

hologram = itk.array_from_image(itk.imread("hologram.png"))
table = itk.hologram_particle_filter(hologram, spacing=0.01, wavelength=632.8e-6, minimum_depth=80, maximum_depth=120)
rows = list(csv.DictReader(open("particles.csv")))
assert len(rows) == len(table["z"]) >= 8 and all(abs(float(row["z_um"]) - 1000 * z) < 1 for row, z in zip(rows, table["z"]))
ours = [line.split()[-1] for line in open("/proc/self/maps") if "libom-" in line or "libITK" in line]
assert ours and all(path.startswith(sys.prefix) for path in ours), ours
print("The wheel measured", len(rows), "particles.")
PYTHON

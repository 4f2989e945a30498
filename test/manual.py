"""The code in the README and the docs. As a program, it writes their C++ as one source file."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# The images that the fragments take for granted.
MAIN = """
using ImageType = itk::Image<unsigned char, 2>;

auto Picture()
{
  auto image = ImageType::New();
  image->SetRegions(itk::MakeSize(128, 128));
  image->SetSpacing(0.01);
  image->Allocate();
  std::generate_n(image->GetBufferPointer(), 128 * 128, [] { return 100 + std::rand() %% 50; });
  return image;
}

int main()
{
  const auto image = Picture(), hologram = image, fixed = image, moving = image;

%s
}
"""
# A fragment that names a CUDA class may find no device.
FRAGMENT = """try {
%s}
catch (const itk::ExceptionObject & error) { if (!std::strstr(error.GetDescription(), "CUDA is not available")) throw; }
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


if __name__ == "__main__":
    fragments = [block for page in PAGES for block in blocks(page, "cpp")]
    headers = {path.name for path in ROOT.glob("Modules/*/include/itk*.h")}
    used = headers & {f"itk{name}.h" for name in re.findall(r"itk::(\w+)", "".join(fragments))}
    body = "".join(FRAGMENT % re.sub(r"#include.*", "", fragment) for fragment in fragments)
    Path(sys.argv[1]).write_text("".join(f'#include "{header}"\n' for header in sorted(used)) + MAIN % body)

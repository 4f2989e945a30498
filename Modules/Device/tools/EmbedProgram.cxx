// Writes the C++ definition of an om::Program: a kernel source with its includes expanded, and its CUDA binaries.
// EmbedProgram NAME SOURCE OUTPUT INCLUDE_FOLDER... -- [VARIANT BINARY]...
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <regex>
#include <sstream>
#include <vector>

namespace
{
using Arguments = std::vector<std::string>;

std::string
Read(const std::string & path)
{
  std::ifstream file(path, std::ios::binary);
  if (!file)
  {
    throw std::runtime_error("cannot read " + path);
  }
  return { std::istreambuf_iterator<char>(file), {} };
}

std::string
Find(const std::string & name, const Arguments & folders)
{
  for (const std::filesystem::path folder : folders)
  {
    if (std::filesystem::exists(folder / name))
    {
      return (folder / name).string();
    }
  }
  throw std::runtime_error("cannot find " + name);
}

std::string
Expand(const std::string & path, const Arguments & folders, std::ostream & dependencies)
{
  static const std::regex include(R"(#\s*include "(.+)\".*)");
  dependencies << ' ' << std::regex_replace(path, std::regex(" "), "\\ ");
  std::istringstream lines(Read(path));
  std::string        text;
  std::smatch        match;
  for (std::string line; std::getline(lines, line);)
  {
    text +=
      std::regex_match(line, match, include) ? Expand(Find(match[1], folders), folders, dependencies) : line + '\n';
  }
  return text;
}

void
WriteBytes(std::ostream & out, const std::string & name, const std::string & bytes)
{
  out << "alignas(8) static const unsigned char " << name << "[] = {\n";
  for (size_t i = 0; i < bytes.size(); ++i)
  {
    out << int{ static_cast<unsigned char>(bytes[i]) } << (i % 32 == 31 ? ",\n" : ",");
  }
  out << "0 };\n";
}

void
Embed(const Arguments & arguments)
{
  const std::string & name = arguments.at(0);
  const std::string & output = arguments.at(2);
  const auto          separator = std::ranges::find(arguments, "--");
  const Arguments     binaries(separator + 1, arguments.end());

  std::ofstream out(output);
  std::ofstream dependencies(output + ".d");
  out.exceptions(std::ios::failbit | std::ios::badbit);
  dependencies << std::regex_replace(output, std::regex(" "), "\\ ") << ':';
  out << "#include \"Program.h\"\nnamespace itk::om {\n";
  WriteBytes(out, "source", Expand(arguments[1], { arguments.begin() + 3, separator }, dependencies));
  std::ostringstream table;
  for (size_t i = 0; i < binaries.size(); i += 2)
  {
    WriteBytes(out, "binary" + binaries[i], Read(binaries.at(i + 1)));
    table << "{ " << binaries[i] << ", binary" << binaries[i] << " }, ";
  }
  out << "static const CudaBinary binaries[] = { " << table.str() << "{ 0, nullptr } };\n"
      << "extern const Program " << name << "Program{ \"" << name << "\", source, binaries };\n}\n";
  out.close();
  dependencies << '\n';
}
} // namespace

int
main(int argc, char ** argv)
{
  try
  {
    Embed({ argv + 1, argv + argc });
  }
  catch (const std::exception & error)
  {
    std::cerr << "EmbedProgram: " << error.what() << '\n';
    return 1;
  }
}

// Writes straight-line DFTs, X[k] = sum x[n] exp(+2 pi i n k / N), in the subset of C that C++, CUDA and OpenCL
// share. The includer supplies the type Real, a float or a vector of floats, and Splat().
#include <cmath>
#include <fstream>
#include <iomanip>
#include <numbers>
#include <numeric>
#include <sstream>
#include <vector>

namespace
{
constexpr double twoPi = 2 * std::numbers::pi;
constexpr int    largestSize = 32;

/** The names of the variables that hold a complex value. */
struct Value
{
  std::string re;
  std::string im;
};
using Values = std::vector<Value>;

std::string
Constant(double value)
{
  std::ostringstream text;
  text << "Splat(" << std::showpoint << std::setprecision(9) << value << "f)";
  return text.str();
}

class Butterfly
{
public:
  Butterfly(std::ostream & out, int size)
    : m_Out(out)
  {
    m_Out << "OM_FUNCTION void Dft" << size << "(Real * re, Real * im)\n{\n";
    Values x;
    for (int n = 0; n < size; ++n)
    {
      x.push_back(Assign("re[" + std::to_string(n) + "]", "im[" + std::to_string(n) + "]"));
    }
    x = Dft(x);
    for (int k = 0; k < size; ++k)
    {
      m_Out << "  re[" << k << "] = " << x[k].re << "; im[" << k << "] = " << x[k].im << ";\n";
    }
    m_Out << "}\n";
  }

private:
  Value
  Assign(const std::string & re, const std::string & im)
  {
    const std::string number = std::to_string(m_Variables++);
    m_Out << "  const Real r" << number << " = " << re << ", i" << number << " = " << im << ";\n";
    return { "r" + number, "i" + number };
  }

  /** a + b i^quarters */
  Value
  Add(const Value & a, const Value & b, int quarters = 0)
  {
    const bool swap = quarters % 2 == 1;
    return Assign(a.re + (quarters == 1 || quarters == 2 ? " - " : " + ") + (swap ? b.im : b.re),
                  a.im + (quarters >= 2 ? " - " : " + ") + (swap ? b.re : b.im));
  }

  Value
  Rotate(const Value & a, int k, int n)
  {
    if (k == 0)
    {
      return a;
    }
    if (4 * k == n)
    {
      return Assign(Constant(-1) + " * " + a.im, a.re);
    }
    const std::string c = " * " + Constant(std::cos(twoPi * k / n));
    const std::string s = " * " + Constant(std::sin(twoPi * k / n));
    return Assign(a.re + c + " - " + a.im + s, a.im + c + " + " + a.re + s);
  }

  /** Pairs n with N - n, which halves the multiplications. */
  Values
  OddPrime(const Values & x)
  {
    const int size = static_cast<int>(x.size());
    Values    result(size, x[0]);
    Values    sums(size);
    Values    differences(size);
    for (int n = 1; 2 * n < size; ++n)
    {
      sums[n] = Add(x[n], x[size - n]);
      differences[n] = Add(x[n], x[size - n], 2);
      result[0] = Add(result[0], sums[n]);
    }
    for (int k = 1; 2 * k < size; ++k)
    {
      Value even = x[0];
      Value odd;
      for (int n = 1; 2 * n < size; ++n)
      {
        const std::string c = " * " + Constant(std::cos(twoPi * n * k / size));
        const std::string s = " * " + Constant(std::sin(twoPi * n * k / size));
        const std::string plus = n > 1 ? " + " : "";
        even = Assign(even.re + " + " + sums[n].re + c, even.im + " + " + sums[n].im + c);
        odd = Assign(odd.re + plus + differences[n].re + s, odd.im + plus + differences[n].im + s);
      }
      result[k] = Add(even, odd, 1);
      result[size - k] = Add(even, odd, 3);
    }
    return result;
  }

  /** Good-Thomas where the factors are coprime, which needs no twiddles; otherwise Cooley-Tukey. */
  Values
  Composite(const Values & x, int a, int b)
  {
    const int           size = a * b;
    const bool          coprime = std::gcd(a, b) == 1;
    std::vector<Values> rows(a, Values(b));
    for (int j = 0; j < b; ++j)
    {
      Values column(a);
      for (int n = 0; n < a; ++n)
      {
        column[n] = x[(n * b + j * (coprime ? a : 1)) % size];
      }
      column = Dft(column);
      for (int k = 0; k < a; ++k)
      {
        rows[k][j] = Rotate(column[k], coprime ? 0 : j * k, size);
      }
    }
    for (Values & row : rows)
    {
      row = Dft(row);
    }
    Values result(size);
    for (int k = 0; k < size; ++k)
    {
      result[k] = rows[k % a][coprime ? k % b : k / a];
    }
    return result;
  }

  Values
  Dft(const Values & x)
  {
    const int size = static_cast<int>(x.size());
    if (size == 2)
    {
      return { Add(x[0], x[1]), Add(x[0], x[1], 2) };
    }
    if (size == 4)
    {
      const Values even = Dft({ x[0], x[2] });
      const Values odd = Dft({ x[1], x[3] });
      return { Add(even[0], odd[0]), Add(even[1], odd[1], 1), Add(even[0], odd[0], 2), Add(even[1], odd[1], 3) };
    }
    for (int a = 2; a < size; ++a)
    {
      if (size % a == 0 && std::gcd(a, size / a) == 1)
      {
        return Composite(x, a, size / a);
      }
    }
    for (const int a : { 4, 3, 5 })
    {
      if (size % a == 0 && size > a)
      {
        return Composite(x, a, size / a);
      }
    }
    return OddPrime(x);
  }

  std::ostream & m_Out;
  int            m_Variables = 0;
};
} // namespace

int
main(int argc, char ** argv)
{
  if (argc != 2)
  {
    return 2;
  }
  std::ofstream out(argv[1]);
  out << "// Generated by WriteButterflies. Included once for each type Real.\n";
  for (int size = 2; size <= largestSize; ++size)
  {
    out << "#if OM_NEEDS_DFT(" << size << ")\n";
    const Butterfly butterfly(out, size);
    out << "#endif\n";
  }
  out.close();
  return out ? 0 : 1;
}

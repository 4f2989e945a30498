#include "Features.h"

#include "Warps.h"
#include "itkMath.h"

namespace itk::om
{
namespace
{
using Vector = Eigen::Vector3f;
using Matrix = Eigen::Matrix3f;

/** The whole-numbered points of a disc or ball, times `spacing`: 69 or 123 of them. */
std::vector<Vector>
PatternOf(int dimension, float spacing)
{
  const int           reach = dimension == 3 ? 3 : 4;
  const int           depth = dimension == 3 ? reach : 0;
  const Lattice       box{ { 2 * reach + 1, 2 * reach + 1, 2 * depth + 1 } };
  std::vector<Vector> pattern;
  box.ForBox({},
             box.count,
             [&](size_t, const Int3 & cell)
             {
               const Vector point(cell[0] - reach, cell[1] - reach, cell[2] - depth);
               if (point.squaredNorm() < (dimension == 3 ? 9.5f : 20.5f))
               {
                 pattern.emplace_back(spacing * point);
               }
             });
  return pattern;
}

/** Stretches such that any of up to 30% is within about 10% of one. */
std::vector<Matrix>
StrainsOf(int dimension)
{
  std::vector<Vector> directions;
  for (int k = 0; k < 8 && dimension == 2; ++k)
  {
    directions.emplace_back(std::cos(k * Math::pi / 8), std::sin(k * Math::pi / 8), 0);
  }
  for (int k = 0; k < 13 && dimension == 3; ++k)
  {
    const Int3 cell = Lattice{ { 3, 3, 3 } }.CellOf(k);
    directions.push_back(Vector(cell[0] - 1, cell[1] - 1, cell[2] - 1).normalized());
  }
  std::vector<Matrix> strains{ Matrix::Identity() };
  for (const float stretch : { 0.87f, 1.15f, 0.75f, 1.3f })
  {
    strains.emplace_back(stretch * Matrix::Identity());
    for (const Vector & direction : directions)
    {
      for (const float lateral : { 1.0f, std::pow(stretch, -1.0f / float(dimension)) })
      {
        strains.emplace_back(lateral * Matrix::Identity() + (stretch - lateral) * direction * direction.transpose());
      }
    }
  }
  return strains;
}

Int3
Rounded(const Vector & position)
{
  return { int(std::lround(position[0])), int(std::lround(position[1])), int(std::lround(position[2])) };
}
} // namespace

Features::Features(const Comparer & comparer, const Guide & guide, float length)
  : m_Bench(comparer.tools.bench)
  , m_Guide(guide)
  , m_Strains(StrainsOf(m_Bench.Dimension()))
{
  const float sigma = std::clamp(0.8f * length, 0.8f, int{ MostTaps } / 2.5f);
  const float blurredLength = std::sqrt(length * length + 2 * sigma * sigma);
  m_Pattern = PatternOf(m_Bench.Dimension(), 1.1f * blurredLength);
  m_Reference = comparer.tools.bench.FetchBlurred(comparer.reference.values, sigma);
  this->DescribeTarget(comparer.tools.bench.FetchBlurred(comparer.target.values, sigma),
                       int((m_Bench.Dimension() == 3 ? 8 : 12) * blurredLength));
}

std::vector<Features::Feature>
Features::Detect(const std::vector<float> & image, const Int3 & first, const Int3 & last, size_t most) const
{
  const Layout &       layout = m_Bench.GetLayout();
  const int            dimension = layout.dimension;
  std::vector<Feature> features;
  m_Bench.Pixels().ForBox(
    first,
    last,
    [&](size_t, const Int3 & at)
    {
      const float * pixel = &image[FrameIndex(&layout, at[0], at[1], at[2])];
      const float   sign = pixel[0] > pixel[-1] ? 1 : -1;
      for (int a = 0; a < dimension; ++a)
      {
        if (!(sign * (*pixel - pixel[-layout.stride[a]]) > 0 && sign * (*pixel - pixel[layout.stride[a]]) >= 0))
        {
          return;
        }
      }
      Vector gradient = Vector::Zero();
      Matrix hessian = -sign * Matrix::Identity();
      for (int a = 0; a < dimension; ++a)
      {
        const int along = layout.stride[a];
        gradient[a] = (pixel[along] - pixel[-along]) / 2;
        hessian(a, a) = pixel[along] + pixel[-along] - 2 * *pixel;
        for (int b = 0; b < a; ++b)
        {
          const int across = layout.stride[b];
          hessian(a, b) = hessian(b, a) =
            (pixel[along + across] + pixel[-along - across] - pixel[along - across] - pixel[across - along]) / 4;
        }
      }
      const float  strength = -sign * hessian.determinant();
      const Vector step = -hessian.inverse() * gradient;
      if (strength > 0 && step.norm() < 1)
      {
        features.push_back({ Vector(at[0], at[1], at[2]) + step, strength, Matrix::Identity() });
      }
    });
  std::ranges::stable_sort(features, [](const Feature & a, const Feature & b) { return a.strength > b.strength; });
  features.resize(std::min(features.size(), most));
  return features;
}

float
Features::Sample(const std::vector<float> & image, const Vector & position) const
{
  const Layout & layout = m_Bench.GetLayout();
  Int3           cell{};
  Vector         past = Vector::Zero();
  for (int axis = 0; axis < layout.dimension; ++axis)
  {
    const float inside = std::clamp(position[axis], 0.0f, float(layout.size[axis] - 1));
    cell[axis] = int(inside);
    past[axis] = inside - float(cell[axis]);
  }
  const auto blend = [](float from, float to, float part) { return from + part * (to - from); };
  const auto plane = [&](const float * p)
  { return blend(blend(p[0], p[1], past[0]), blend(p[layout.stride[1]], p[layout.stride[1] + 1], past[0]), past[1]); };
  const float * pixel = &image[FrameIndex(&layout, cell[0], cell[1], cell[2])];
  return layout.dimension == 3 ? blend(plane(pixel), plane(pixel + layout.stride[2]), past[2]) : plane(pixel);
}

void
Features::Describe(const std::vector<float> & image, Feature & feature, float * descriptor, int stride) const
{
  // The centres of brightness near the feature, and further out.
  const float rim = m_Pattern.front().squaredNorm();
  Vector      inner = Vector::Zero();
  Vector      outer = Vector::Zero();
  for (const Vector & point : m_Pattern)
  {
    const Vector moment = point * this->Sample(image, feature.position + feature.axes * point);
    const float  out = std::min(point.squaredNorm() / rim, 1.0f);
    inner += moment * (1 - out) * (1 - out);
    outer += moment * out * (1.2f - out);
  }
  Matrix turn;
  turn.col(0) = inner.normalized();
  turn.col(2) = m_Bench.Dimension() == 3 ? inner.cross(outer).normalized() : Vector::UnitZ();
  turn.col(1) = turn.col(2).cross(turn.col(0));
  feature.axes = turn.determinant() > 0.5f ? feature.axes * turn : feature.axes;

  Eigen::ArrayXf values(m_Pattern.size());
  for (Eigen::Index k = 0; k < values.size(); ++k)
  {
    values[k] = this->Sample(image, feature.position + feature.axes * m_Pattern[k]);
  }
  values -= values.mean();
  values /= std::max(values.matrix().norm(), 1e-12f);
  for (Eigen::Index k = 0; k < values.size(); ++k)
  {
    descriptor[k * stride] = values[k];
  }
}

void
Features::DescribeTarget(const std::vector<float> & image, int blockSide)
{
  constexpr size_t keptInBlock = 8; // of about 25
  const int        dimension = m_Bench.Dimension();
  Lattice          blocks;
  for (int axis = 0; axis < dimension; ++axis)
  {
    blocks.count[axis] = DivideUp(m_Bench.GetLayout().size[axis], blockSide);
  }
  std::vector<char> claimed(blocks.Size());
  for (size_t index = 0; index < m_Guide.GetNodes().size(); ++index)
  {
    bool surrounded = true;
    m_Guide.GetLattice().ForAround(m_Guide.GetLattice().CellOf(index),
                                   1,
                                   [&](size_t other, const Int3 &)
                                   { surrounded &= m_Guide.GetNodes()[other].IsSolved(); });
    const Guide::Node & node = m_Guide.GetNodes()[index];
    Int3                block{};
    for (int axis = 0; axis < dimension && surrounded; ++axis)
    {
      block[axis] = int(node.at[axis] + node.measurement.displacement[axis]) / blockSide;
    }
    if (surrounded && blocks.Contains(block))
    {
      claimed[blocks.IndexOf(block)] = 1;
    }
  }

  std::vector<std::vector<Feature>> found(blocks.Size());
  ForEachInParallel(
    blocks.Size(),
    2,
    m_Bench.Threads(),
    [&](size_t index)
    {
      const Int3 cell = blocks.CellOf(index);
      const Int3 first{ cell[0] * blockSide, cell[1] * blockSide, cell[2] * blockSide };
      if (!claimed[index])
      {
        found[index] = this->Detect(
          image, first, { first[0] + blockSide - 1, first[1] + blockSide - 1, first[2] + blockSide - 1 }, keptInBlock);
      }
    });
  for (const auto & features : found)
  {
    m_Features.insert(m_Features.end(), features.begin(), features.end());
  }
  const size_t elements = m_Pattern.size();
  m_Descriptors.resize(DivideUp<size_t>(m_Features.size(), featuresAtOnce) * featuresAtOnce * elements);
  ForEachInParallel(m_Features.size(),
                    2,
                    m_Bench.Threads(),
                    [&](size_t index)
                    {
                      const size_t lane = index % featuresAtOnce;
                      this->Describe(
                        image, m_Features[index], &m_Descriptors[(index - lane) * elements + lane], featuresAtOnce);
                    });
}

Plan
Features::MatchNode(const Int3 & at) const
{
  Plan plan{};
  plan.significance = seedSignificance;
  const int  reach = std::max(m_Guide.GetPitch() / 3, int(m_Pattern.front().norm()));
  const auto own = this->Detect(
    m_Reference, { at[0] - reach, at[1] - reach, at[2] - reach }, { at[0] + reach, at[1] + reach, at[2] + reach }, 1);
  if (own.empty())
  {
    return plan;
  }

  const size_t         elements = m_Pattern.size();
  std::vector<Feature> views(m_Strains.size(), own[0]);
  std::vector<float>   queries(DivideUp<size_t>(views.size(), queriesAtOnce) * queriesAtOnce * elements);
  for (size_t view = 0; view < views.size(); ++view)
  {
    const size_t lane = view % queriesAtOnce;
    views[view].axes = m_Strains[view].inverse();
    this->Describe(m_Reference, views[view], &queries[(view - lane) * elements + lane], queriesAtOnce);
  }

  struct Pair
  {
    float  score = 0;
    size_t view = 0;
    size_t feature = 0;
  };
  std::array<Pair, MostStarts> best;
  for (size_t block = 0; block < m_Features.size(); block += featuresAtOnce)
  {
    std::array<Pair, featuresAtOnce> pairs;
    for (size_t view = 0; view < views.size(); view += queriesAtOnce)
    {
      std::array<float, queriesAtOnce * featuresAtOnce> scores; // NOLINT: the call fills it
      const float                                       highest = GetHostKernels().CompareDescriptors(
        &queries[view * elements], &m_Descriptors[block * elements], int(elements), scores.data());
      for (size_t k = 0; k < scores.size() && highest > best.back().score; ++k)
      {
        Pair & pair = pairs[k % featuresAtOnce];
        pair = scores[k] > pair.score ? Pair{ scores[k], view + k / featuresAtOnce, block + k % featuresAtOnce } : pair;
      }
    }
    for (Pair pair : pairs)
    {
      for (Pair & kept : best)
      {
        if (pair.score > kept.score)
        {
          std::swap(pair, kept);
        }
      }
    }
  }

  const int  dimension = m_Bench.Dimension();
  const Int3 centre = Rounded(own[0].position);
  for (const Pair & pair : best)
  {
    if (pair.score <= 0)
    {
      break;
    }
    const Feature & match = m_Features[pair.feature];
    const Matrix    gradient = match.axes * views[pair.view].axes.inverse() - Matrix::Identity();
    const Vector    shift =
      match.position - own[0].position + gradient * (Vector(centre[0], centre[1], centre[2]) - own[0].position);
    Start & start = plan.starts[plan.count++] = StartTowards(centre, centre, dimension);
    for (int row = 0; row < dimension; ++row)
    {
      for (int term = 0; term <= dimension; ++term)
      {
        start.warp.terms[row * TermsOf(dimension) + term] = term == 0 ? shift[row] : gradient(row, term - 1);
      }
    }
  }
  return plan;
}

std::vector<Plan>
Features::Match(const std::vector<size_t> & nodes) const
{
  std::vector<Plan> plans(nodes.size());
  ForEachInParallel(
    nodes.size(), 2, m_Bench.Threads(), [&](size_t i) { plans[i] = this->MatchNode(m_Guide.GetNodes()[nodes[i]].at); });
  return plans;
}
} // namespace itk::om

#ifndef omSpeckleEngine_h
#define omSpeckleEngine_h

#include "itkSpeckleEnums.h"
#include "omDevice.h"

#include <string_view>

namespace itk::om
{
/** See SpeckleCorrelationRegistration for the meaning of each. */
struct SpeckleSettings
{
  unsigned int         subset = 33;
  unsigned int         step = 8;
  unsigned int         order = 1;
  bool                 subpixel = true;
  double               leastCorrelation = 0.3;
  SpeckleEnums::Search search = SpeckleEnums::Search::Auto;
  unsigned int         radius = 0;
  double               peakThreshold = 0.8;
  unsigned int         climberSpacing = 8;
  unsigned int         population = 100;
  unsigned int         generations = 20;
  double               crossover = 0.8;
  double               mutation = 0.3;
  unsigned int         elite = 2;
  unsigned int         seed = 0;
  bool                 series = false;
  double               renewalCorrelation = 0.9;
};

/** Points `step` apart. Here and below, positions count pixels from an image's first, and an image is a volume one
 * slice deep. */
struct SpeckleGrid
{
  std::array<int, 3> first{};
  std::array<int, 3> count{ 1, 1, 1 };
  int                step = 1;
};

/** Measures where points of one image lie in another. */
class OpticalMetrology_EXPORT SpeckleEngine
{
public:
  struct Job
  {
    SpeckleSettings                      settings;
    int                                  dimension = 2;
    std::array<int, 3>                   size{ 1, 1, 1 };
    std::array<std::array<double, 3>, 3> toPhysical{}; ///< the direction times the spacing
    SpeckleGrid                          grid;
    std::vector<std::array<double, 3>>   points; ///< if any, they replace the grid
  };

  struct Inputs
  {
    TypedPixels           fixed;
    TypedPixels           moving;
    const unsigned char * mask = nullptr;
    bool                  continues = false; ///< a series, with the same job, fixed image and mask
    std::string_view      saved{};           ///< from SaveSeries(), to go on from there instead
  };

  /** On the host, with an element for each point. */
  struct Outputs
  {
    float *         displacements;
    float *         correlations;
    float *         uncertainties;
    unsigned char * statuses;
  };

  struct Summary
  {
    size_t       evaluations = 0;
    unsigned int renewals = 0;
  };

  SpeckleEngine();
  ~SpeckleEngine();

  /** Throws if the settings or the size make no sense. */
  static void
  Verify(const Job & job);

  /** The points whose subset fits the image, and whose index is a multiple of the step. `start` is the first pixel's
   * index. */
  static SpeckleGrid
  LayGrid(const Job & job, const std::array<long long, 3> & start);

  Summary
  Run(const Execution & execution,
      const Job &       job,
      const Inputs &    inputs,
      const Outputs &   outputs,
      const Progress &  progress);

  /** All that the next frame depends on, but for the job, the fixed image and the mask. */
  std::string
  SaveSeries() const;

private:
  class State;
  std::unique_ptr<State> m_State;
};

/** The field on a grid with `margin` more points on each side, and no NaN: gaps get the best affine fit, plus the
 * residual of the nearest points. Throws if no point is finite. */
OpticalMetrology_EXPORT void
FillField(const float * field, int dimension, const std::array<int, 3> & size, int margin, double * filled);
} // namespace itk::om

#endif

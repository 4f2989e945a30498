#ifndef HostKernels_h
#define HostKernels_h

#include "kernels/SpeckleTypes.h"

#include <array>

namespace itk::om
{
// Descriptors are compared a few queries with a block of features at a time.
constexpr int queriesAtOnce = 8;
constexpr int featuresAtOnce = WidestVector;

/** The speckle kernels, compiled for this processor's vectors. kernels/ describes them. */
struct HostKernels
{
  using Bytes = unsigned char;
  template <typename... TMore>
  using Comparing =
    void(const float *, Layout, const Window *, int, const Bytes *, const float *, const Pattern *, TMore...);
  using Refining = void(const float *,
                        const float *,
                        const float *,
                        const float *,
                        const Bytes *,
                        const float *,
                        Layout,
                        RefineTask,
                        const Site *,
                        const Plan *,
                        Bytes *,
                        Measurement *,
                        Detail *);

  void (*MeasureLevels)(const void *, int, int, float *);
  void (*Standardize)(const void *, int, float *, Layout, float *);
  void (*FilterLines)(const float *, Layout, int, Taps, float *);
  void (*MakeTemplates)(const float *,
                        const Bytes *,
                        Layout,
                        const Window *,
                        int,
                        float,
                        float,
                        Bytes *,
                        float *,
                        Pattern *);
  Comparing<int, int, int, int, Peak *> *                 SearchTiles;
  Comparing<int, int, int, int, unsigned *, Probe *> *    ClimbRound;
  Comparing<int, Breeding, int, const Probe *, Probe *> * Breed;
  std::array<Refining *, 3>                               RefineSites; ///< by OM_VARIANT / 2

  /** scores[query][feature] from queries[element][query] and features[element][feature]. Returns the highest. */
  float (*CompareDescriptors)(const float * queries, const float * features, int elements, float * scores);
};

const HostKernels &
GetHostKernels();
} // namespace itk::om

#endif

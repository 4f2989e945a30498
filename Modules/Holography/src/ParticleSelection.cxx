#include "ParticleSelection.h"
#include <cstdio>
namespace itk::om
{
std::vector<Detection> SelectParticles(const SearchPlan & plan, const std::vector<Candidate> & candidates)
{
  FILE* f = fopen(getenv("DUMP"), "w");
  fprintf(f, "z,blur,en,ef,ec,cut,offset,x,y,area,xx,xy,yy,per,level,interior,surround,slope,spread,near,far,curv,noise\n");
  for (auto& c : candidates) { double z = plan.DepthAt(c.plane + c.offset); auto i = plan.infos[c.plane]; double p = plan.Defocus(z, c.plane);
    fprintf(f, "%.7g,%g,%g,%g,%g,%d", z, i.blur, plan.Defocus(z, ClampPlane(plan.window, c.plane - i.reach))/p, plan.Defocus(z, ClampPlane(plan.window, c.plane + i.reach))/p, 2 - (plan.Defocus(z,c.plane-1)+plan.Defocus(z,c.plane+1))/p, c.cut);
    for (const float* v = &c.offset; v <= &c.noise; ++v) fprintf(f, ",%.7g", *v);
    fprintf(f, "\n"); }
  fclose(f);
  return {};
}
double SmallestDetectableDiameter(const SearchPlan &, const std::vector<unsigned> &) { return 0; }
}

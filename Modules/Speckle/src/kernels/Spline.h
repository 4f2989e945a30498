// Quintic B-spline interpolation of a frame of coefficients (Unser, doi:10.1109/79.799930).

/** The weights of the coefficients from 2 before a pixel to 3 after it, at 0.5 + s past that pixel. */
OM_FUNCTION void
SplineWeights(Real s, Real * weights)
{
  const Real  q = s * s;
  const float even[3][3] = { { 0.03125f, 1.25f, 2.5f }, { 7.40625f, 26.25f, -7.5f }, { 52.5625f, -27.5f, 5 } };
  const float odd[3][3] = { { 0.3125f, 2.5f, 1 }, { 23.4375f, 7.5f, -5 }, { 48.125f, -35, 10 } };
  OM_FOR_UNROLLED(k, 3)
  {
    const Real e = (Splat(even[k][2] / 120) * q + Splat(even[k][1] / 120)) * q + Splat(even[k][0] / 120);
    const Real o = (Splat(odd[k][2] / 120) * q + Splat(odd[k][1] / 120)) * q + Splat(odd[k][0] / 120);
    weights[k] = e - s * o;
    weights[5 - k] = e + s * o;
  }
}

/** The spline near `pixel` in the first lane, and near the pixels after it in the others. */
OM_FUNCTION Real
SplineNear(OM_GLOBAL const float * pixel, const Layout * layout, const Real * s)
{
  Real weights[Dimension][6];
  OM_FOR_UNROLLED(a, Dimension)
  {
    SplineWeights(s[a], weights[a]);
  }
  Real sum = Splat(0.0f);
  OM_FOR_UNROLLED(k, Dimension == 3 ? 6 : 1)
  {
    Real slice = Splat(0.0f);
    OM_FOR_UNROLLED(j, 6)
    {
      OM_GLOBAL const float * row =
        pixel + ((j - 2) * layout->stride[1] + (Dimension == 3 ? (k - 2) * layout->stride[2] : 0));
      Real line = weights[0][0] * LoadReal(row - 2);
      OM_FOR_UNROLLED(i, 5)
      {
        line = line + weights[0][i + 1] * LoadReal(row + i - 1);
      }
      slice = j == 0 ? weights[1][0] * line : slice + weights[1][j] * line;
    }
    sum = Dimension == 3 ? sum + weights[Dimension - 1][k] * slice : slice;
  }
  return sum;
}

#ifdef OM_HOST
/** For lanes that do not lie along a row. Each sums its rows as a vector, and a transposition lines the sums up. */
HWY_NOINLINE Real
SplineScattered(const float * centre, const Layout * layout, const Real * at)
{
  Real weights[Dimension][6];
  auto offset = hn::Zero(hn::RebindToSigned<decltype(tag)>());
  OM_FOR_UNROLLED(a, Dimension)
  {
    const Real cell = Floor(at[a]);
    SplineWeights(at[a] - cell - Splat(0.5f), weights[a]);
    const hn::DFromV<decltype(offset)> integers;
    offset = offset + hn::ConvertTo(integers, cell - Splat(2)) * hn::Set(integers, layout->stride[a]);
  }
  HWY_ALIGN int   offsets[lanes];
  HWY_ALIGN float across[2][6][lanes];
  hn::Store(offset, hn::DFromV<decltype(offset)>(), offsets);
  OM_FOR_UNROLLED(k, 6)
  {
    StoreReal(across[0][k], weights[1][k]);
    StoreReal(across[1][k], weights[Dimension - 1][k]);
  }
  Real sum = Splat(0);
  OM_FOR_UNROLLED(part, (5 + lanes) / lanes)
  {
    const int first = part * lanes;
    Real      columns[lanes];
    OM_FOR_UNROLLED(lane, lanes)
    {
      columns[lane] = Splat(0);
      for (int k = 0; k < (Dimension == 3 ? 6 : 1); ++k)
      {
        const float * rows = centre + offsets[lane] + k * layout->stride[2] + first;
        Real          slice = Splat(across[0][0][lane]) * LoadReal(rows);
        OM_FOR_UNROLLED(j, 5)
        {
          slice = slice + Splat(across[0][j + 1][lane]) * LoadReal(rows + (j + 1) * layout->stride[1]);
        }
        columns[lane] = Dimension == 3 ? columns[lane] + Splat(across[1][k][lane]) * slice : slice;
      }
    }
    Transpose(columns);
    OM_FOR_UNROLLED(i, min(6 - first, lanes))
    {
      sum = sum + weights[0][first + i] * columns[i];
    }
  }
  return sum;
}
#endif

/** The spline at the offsets `at` from the pixel `centre`. */
OM_FUNCTION Real
Interpolate(OM_GLOBAL const float * centre, const Layout * layout, const Real * at)
{
  Real s[Dimension];
  int  offset = 0;
#ifdef OM_HOST
  // Under small strains the lanes lie in consecutive cells, or nearly. The spline's pieces agree in four derivatives,
  // so using one a fifth of a pixel beyond its cell errs by less than 3e-6 of the coefficients' sixth difference.
  Real reach = Splat(0);
  OM_FOR_UNROLLED(a, Dimension)
  {
    const Real along = a == 0 ? at[a] - LaneIndex() : at[a];
    const Real cell = Floor(hn::BroadcastLane<lanes / 2>(along));
    s[a] = along - cell - Splat(0.5f);
    reach = Max(reach, Abs(s[a]));
    offset += static_cast<int>(hn::GetLane(cell)) * (a == 0 ? 1 : layout->stride[a]);
  }
  if (HWY_UNLIKELY(!hn::AllTrue(tag, reach < Splat(0.7f))))
  {
    const Real copy[3] = { at[0], at[1], at[Dimension - 1] }; // so that `at` can stay in registers
    return SplineScattered(centre, layout, copy);
  }
#else
  OM_FOR_UNROLLED(a, Dimension)
  {
    const Real cell = Floor(at[a]);
    s[a] = at[a] - cell - 0.5f;
    offset += (int)cell * (a == 0 ? 1 : layout->stride[a]);
  }
#endif
  return SplineNear(centre + offset, layout, s);
}

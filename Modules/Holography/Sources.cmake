set(src ${CMAKE_CURRENT_LIST_DIR}/src)
target_sources(
  OpticalMetrology
  PRIVATE ${src}/HologramEnums.cxx ${src}/FusedPasses.cxx ${src}/HostPasses.cxx ${src}/SteppedPasses.cxx ${src}/StepPlan.cxx ${src}/Optics.cxx
          ${src}/ParticleEngine.cxx ${src}/ParticleSelection.cxx ${src}/DepthMap.cxx ${src}/Detection.cxx ${src}/BlurredDisc.cxx ${src}/Simulation.cxx ${src}/SearchPlan.cxx
          ${src}/Propagator.cxx ${src}/StackEngine.cxx ${src}/TransferTables.cxx ${src}/LightPath.cxx
          ${src}/MedianBackground.cxx ${src}/ParticleSizeDistribution.cxx ${src}/ParticleTracker.cxx
          ${src}/HologramAutofocus.cxx)
target_include_directories(OpticalMetrology PRIVATE ${src})

# The fused passes exist for lines of 256 times these lengths.
set(fused_radices 2 3 4 5 6 7 8 9 10 11 12 14 16 18 20 22 24 28 32)
om_add_program(Fused ${src}/kernels/Fused.h VARIANTS ${fused_radices})
list(JOIN fused_radices "," fused_radices)
set_source_files_properties(${src}/FusedPasses.cxx PROPERTIES COMPILE_DEFINITIONS OM_FUSED_RADICES=${fused_radices})
om_add_program(Flatten ${src}/kernels/Flatten.h)
om_add_program(Seeds ${src}/kernels/Seeds.h FAST_MATH)
om_add_program(Measure ${src}/kernels/Measure.h FAST_MATH)
om_add_program(Stepped ${src}/kernels/Stepped.h FAST_MATH VARIANTS 0 1 2 3 4)

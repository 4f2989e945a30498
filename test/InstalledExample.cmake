# Installs the module, then builds and runs a copy of the example that knows only the installation.
set(work ${BUILD}/test/installed)
file(REMOVE_RECURSE ${work})
file(COPY ${SOURCE}/examples/ DESTINATION ${work}/source)

function(run)
  execute_process(COMMAND ${ARGV} COMMAND_ERROR_IS_FATAL ANY)
endfunction()
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/prefix)
run(${work}/prefix/bin/ReconstructHologram --version)
run(${CMAKE_COMMAND} -S ${work}/source -B ${work}/build -G ${GENERATOR} -DCMAKE_CXX_COMPILER=${COMPILER}
    -DITK_DIR=${ITK_DIR} -DCMAKE_PREFIX_PATH=${work}/prefix)
run(${CMAKE_COMMAND} --build ${work}/build)
execute_process(COMMAND ${work}/build/MeasureParticles OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
if(NOT output MATCHES "^x 2.00 y 3.00 depth 100.0 diameter 0.08 ok\n$")
  message(FATAL_ERROR "The example printed: ${output}")
endif()

# Copies the shared libraries that the installed package needs into its lib folder, under names of their own, so that
# they meet no other package's. auditwheel refuses a packaged ITK, which needs a newer libstdc++ than many systems
# have; src/Backports.cxx sees to that.
file(GLOB programs ${package}/bin/*)
file(GLOB modules ${package}/*.so)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} MODULES ${modules} DIRECTORIES ${folders}
     PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|pthread|rt|stdc\\+\\+))\\.so" RESOLVED_DEPENDENCIES_VAR libraries
     CONFLICTING_DEPENDENCIES_PREFIX conflicting)
foreach(name IN LISTS conflicting_FILENAMES)
  list(GET conflicting_${name} 0 library)
  list(APPEND libraries ${library})
endforeach()

function(patch)
  execute_process(COMMAND ${patchelf} ${ARGV} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(MAKE_DIRECTORY ${package}/lib)
set(renames --replace-needed libstdc++.so.6 libom-stdc++.so.6)
set(copies "")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  string(REGEX REPLACE "^lib" libom- own ${name})
  file(COPY_FILE ${library} ${package}/lib/${own})
  file(CHMOD ${package}/lib/${own} PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  patch(--set-soname ${own} ${package}/lib/${own})
  if(NOT name MATCHES gcc_s)
    list(APPEND renames --replace-needed ${name} ${own})
  endif()
  list(APPEND copies ${package}/lib/${own})
endforeach()

patch(${renames} ${programs} ${modules} ${copies})
# Exceptions need the system's unwinder. Only Highway, which throws none, needs the newer conversions of 16-bit floats.
file(GLOB highway ${package}/lib/libom-hwy*)
patch(--replace-needed libgcc_s.so.1 libom-gcc_s.so.1 ${highway})
patch(--remove-rpath ${package}/lib/libom-stdc++.so.6)
patch(--force-rpath --set-rpath "$ORIGIN" ${copies})
patch(--force-rpath --set-rpath "$ORIGIN/../lib" ${programs})
patch(--force-rpath --set-rpath "$ORIGIN/lib" ${modules})

# Signs the finished application without an identity. macOS calls a download damaged if its files are not sealed.
file(GLOB_RECURSE application LIST_DIRECTORIES true ${CPACK_TEMPORARY_DIRECTORY}/*)
list(FILTER application INCLUDE REGEX "\\.app$")
execute_process(COMMAND codesign --force --sign - ${application} COMMAND_ERROR_IS_FATAL ANY)

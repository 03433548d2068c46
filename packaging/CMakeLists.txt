# Tells CPack what goes into each system's packages. It compiles nothing: scripts/package builds the program, and
# passes VERSION, SYSTEM (such as linux-x86_64) and FILES, the folder of the program, its icons and its licenses.
cmake_minimum_required(VERSION 3.25)
string(REGEX MATCH "^[0-9.]+" VERSION_NUMBERS ${VERSION})
project(Sporelife VERSION ${VERSION_NUMBERS} DESCRIPTION "A nine-color Game of Life with evolution, spores and fights" LANGUAGES NONE)

set(ROOT ${PROJECT_SOURCE_DIR}/..)
set(CPACK_PACKAGE_VENDOR "The Sporelife authors")
set(CPACK_PACKAGE_FILE_NAME sporelife-${VERSION}-${SYSTEM})
set(CPACK_PACKAGE_CHECKSUM SHA256)
set(CPACK_RESOURCE_FILE_LICENSE ${ROOT}/LICENSE)

string(REGEX MATCH "^[a-z]+" FAMILY ${SYSTEM})
include(${FAMILY}/package.cmake)

install(FILES ${ROOT}/LICENSE DESTINATION ${DOCUMENTS} RENAME LICENSE.txt)
install(DIRECTORY ${FILES}/licenses DESTINATION ${DOCUMENTS})
install(FILES ${ROOT}/README.md ${ROOT}/CHANGELOG.md DESTINATION ${DOCUMENTS})
install(DIRECTORY ${ROOT}/docs DESTINATION ${DOCUMENTS})
include(CPack)

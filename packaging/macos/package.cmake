set(CPACK_GENERATOR DragNDrop)
set(CPACK_DMG_SLA_USE_RESOURCE_FILE_LICENSE OFF)
set(CONTENTS Sporelife.app/Contents)
set(DOCUMENTS ${CONTENTS}/Resources)

configure_file(macos/Info.plist Info.plist @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/Info.plist DESTINATION ${CONTENTS})
install(PROGRAMS ${FILES}/sporelife DESTINATION ${CONTENTS}/MacOS)
install(FILES ${FILES}/sporelife.icns DESTINATION ${CONTENTS}/Resources)

set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/macos/sign.cmake)

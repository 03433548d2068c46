set(CPACK_GENERATOR TGZ DEB)
set(DOCUMENTS share/doc/sporelife)

install(PROGRAMS ${FILES}/sporelife DESTINATION bin)
install(FILES linux/sporelife.desktop DESTINATION share/applications)
install(FILES linux/sporelife.xml DESTINATION share/mime/packages)
install(FILES ${ROOT}/assets/icon.png DESTINATION share/icons/hicolor/512x512/apps RENAME sporelife.png)
install(FILES ${ROOT}/LICENSE DESTINATION ${DOCUMENTS} RENAME copyright)

if(SYSTEM MATCHES aarch64)
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
else()
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE amd64)
endif()
set(CPACK_DEBIAN_PACKAGE_MAINTAINER ${CPACK_PACKAGE_VENDOR})
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It runs on the GPU or the CPU, records demos, and benchmarks both.")
# The program loads these libraries as it runs, so no tool could find them in its headers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libc6 (>= 2.17), libvulkan1, libegl1, libx11-xcb1, libxcursor1, libxi6, libxkbcommon-x11-0, libwayland-client0")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)

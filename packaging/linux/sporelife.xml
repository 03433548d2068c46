<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sporelife-world">
    <comment>Sporelife world</comment>
    <icon name="sporelife"/>
    <glob pattern="*.spore"/>
  </mime-type>
  <mime-type type="application/x-sporelife-recording">
    <comment>Sporelife recording</comment>
    <icon name="sporelife"/>
    <glob pattern="*.sporec"/>
  </mime-type>
  <!-- A rare image format has the same extension, so the greater weight decides for patterns. -->
  <mime-type type="application/x-life-rle">
    <comment>Life pattern</comment>
    <icon name="sporelife"/>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.rle" weight="60"/>
  </mime-type>
</mime-info>

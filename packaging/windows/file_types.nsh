; Lets a double click open Sporelife's files. An extension that another program has, as Golly may have .rle, stays
; with that program, and Sporelife is only added to "Open with".

!include LogicLib.nsh

!macro Register EXTENSION TYPE TITLE
  WriteRegStr SHCTX "Software\Classes\${TYPE}" "" "${TITLE}"
  WriteRegStr SHCTX "Software\Classes\${TYPE}\DefaultIcon" "" '"$INSTDIR\sporelife.exe",0'
  WriteRegStr SHCTX "Software\Classes\${TYPE}\shell\open\command" "" '"$INSTDIR\sporelife.exe" "%1"'
  WriteRegStr SHCTX "Software\Classes\${EXTENSION}\OpenWithProgids" "${TYPE}" ""
  ReadRegStr $0 SHCTX "Software\Classes\${EXTENSION}" ""
  ${If} $0 == ""
    WriteRegStr SHCTX "Software\Classes\${EXTENSION}" "" "${TYPE}"
  ${EndIf}
!macroend

!macro Unregister EXTENSION TYPE TITLE
  DeleteRegKey SHCTX "Software\Classes\${TYPE}"
  DeleteRegValue SHCTX "Software\Classes\${EXTENSION}\OpenWithProgids" "${TYPE}"
  ReadRegStr $0 SHCTX "Software\Classes\${EXTENSION}" ""
  ${If} $0 == "${TYPE}"
    DeleteRegValue SHCTX "Software\Classes\${EXTENSION}" ""
  ${EndIf}
!macroend

!macro ForEachFileType ACTION
  !insertmacro ${ACTION} .spore Sporelife.World "Sporelife world"
  !insertmacro ${ACTION} .sporec Sporelife.Recording "Sporelife recording"
  !insertmacro ${ACTION} .rle Sporelife.Pattern "Life pattern"
  ; SHCNE_ASSOCCHANGED makes Explorer read the types again.
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

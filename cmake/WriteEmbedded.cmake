# Writes FILES to OUTPUT as the array TABLE, which HEADER declares. See foothold_embed().
set(rows "")
foreach(file IN LISTS FILES)
    cmake_path(GET file FILENAME name)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND rows "    {\"${name}\", (const unsigned char[]){${bytes}0}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"${HEADER}\"\n\nconst embedded_file ${TABLE}[] = {\n${rows}    {0}};\n")

# Writes the .mjs files of FOLDER to OUTPUT, as the table that script/embedded.h declares.
file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*.mjs)
set(table "")
foreach(name IN LISTS names)
    file(READ ${FOLDER}/${name} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND table "    {\"${name}\", (const unsigned char[]){${bytes}0}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"script/embedded.h\"\n\n"
    "const embedded_file embedded_files[] = {\n${table}    {0}};\n")

# cmake -DFONT=file.ttf -DSOURCE=font.c -P embed_font.cmake
file(READ "${FONT}" hex HEX)
string(REGEX REPLACE "(................................)" "\\1\n" lines "${hex}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${lines}")
file(WRITE "${SOURCE}"
    "const unsigned char visor_font[] = {\n${bytes}};\nconst int visor_font_size = (int)sizeof visor_font;\n")

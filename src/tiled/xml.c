/* XML into nodes. */
#include "tiled/node.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

typedef struct xml_reader {
    tiled_loader *loader;
    XML_Parser parser;
    const char *file;
    tiled_node *open[TILED_MAX_NESTING];
    int depth;
    char *text; /* since the last start tag */
    size_t length, capacity;
} xml_reader;

static tiled_site here(const xml_reader *reader) {
    return (tiled_site){reader->file, (int)XML_GetCurrentLineNumber(reader->parser)};
}

/* Stops the parser after a failure. It may still make a few more calls. */
static bool going(const xml_reader *reader) {
    if (!tiled_ok(reader->loader)) XML_StopParser(reader->parser, XML_FALSE);
    return tiled_ok(reader->loader);
}

static void XMLCALL on_start(void *data, const char *name, const char **attributes) {
    xml_reader *reader = data;
    if (reader->depth == TILED_MAX_NESTING) tiled_fail_nesting(reader->loader, here(reader));
    if (!going(reader)) return;
    tiled_node *parent = reader->depth ? reader->open[reader->depth - 1] : NULL;
    tiled_node *node = tiled_add_node(reader->loader, parent, name, here(reader));
    for (; *attributes; attributes += 2)
        tiled_set(reader->loader, node, attributes[0], attributes[1]);
    reader->open[reader->depth++] = node;
    reader->length = 0;
}

static void XMLCALL on_end(void *data, const char *name) {
    (void)name;
    xml_reader *reader = data;
    if (!going(reader)) return;
    tiled_node *node = reader->open[--reader->depth];
    if (!node->first) node->text = tiled_scratch_text(reader->loader, reader->text, reader->length);
}

static void XMLCALL on_text(void *data, const char *text, int length) {
    xml_reader *reader = data;
    size_t needed = reader->length + (size_t)length;
    if (needed >= reader->capacity) {
        char *grown = realloc(reader->text, (needed * 2) + 1);
        if (!grown) {
            tiled_fail_memory(reader->loader);
            return;
        }
        reader->text = grown;
        reader->capacity = (needed * 2) + 1;
    }
    memcpy(reader->text + reader->length, text, (size_t)length);
    reader->length = needed;
}

/* Old maps name a DTD, which is never fetched. One inside the file could declare entities that
 * expand without bound. */
static void XMLCALL on_doctype(void *data, const char *name, const char *system_id,
                               const char *public_id, int has_declarations) {
    (void)name, (void)system_id, (void)public_id;
    xml_reader *reader = data;
    if (has_declarations)
        tiled_fail(reader->loader, FH_TILED_MALFORMED, here(reader),
                   "a DOCTYPE with declarations of its own is not supported");
    going(reader);
}

const tiled_node *tiled_parse_xml(tiled_loader *loader, const char *file, const char *bytes,
                                  size_t size) {
    xml_reader reader = {.loader = loader, .parser = XML_ParserCreate(NULL), .file = file};
    if (!reader.parser) {
        tiled_fail_memory(loader);
        return NULL;
    }
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    if (XML_Parse(reader.parser, bytes, (int)size, XML_TRUE) != XML_STATUS_OK) {
        enum XML_Error code = XML_GetErrorCode(reader.parser);
        bool cut = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN;
        tiled_fail(loader, FH_TILED_MALFORMED, here(&reader), "bad XML: %s",
                   cut ? "the file ends too soon" : XML_ErrorString(code));
    }
    XML_ParserFree(reader.parser);
    free(reader.text);
    return tiled_ok(loader) ? reader.open[0] : NULL;
}

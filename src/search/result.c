/* A search's result, on its way out of the worker. */
#include "search/search.h"

void search_result_free(search_result *found) {
    LIST_FREE(&found->route);
    string_list_free(&found->approximated);
}

void wire_put_search_result(text *out, const search_result *found) {
    WIRE_PUT(out, found->verdict);
    wire_put_inputs(out, &found->route);
    WIRE_PUT(out, found->repaired);
    WIRE_PUT(out, found->gap);
    wire_put_strings(out, &found->approximated);
}

void wire_get_search_result(wire *in, search_result *found) {
    WIRE_GET(in, found->verdict);
    wire_get_inputs(in, &found->route);
    WIRE_GET(in, found->repaired);
    WIRE_GET(in, found->gap);
    wire_get_strings(in, &found->approximated);
}

#include "report/gallery.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "report/picture/picture.h"
#include "result/json.h"

enum { MOST_HUNG_BYTES = 3500 * 1000, MOST_HELD_BYTES = 64 << 20 };

static uint64_t key_of(const struct result *result) {
    return hash_add(0, (uintptr_t)result);
}

static exhibit *exhibit_of(const gallery *self, const struct result *result) {
    const uint32_t *found = table_find(&self->by_result, key_of(result));
    return found ? &self->pictures.items[*found] : NULL;
}

void gallery_add(gallery *self, char *picture, const results *shown) {
    bool finding = results_have_finding(shown);
    if (!picture || !shown->count || self->held[finding] > MOST_HELD_BYTES) {
        free(picture);
        return;
    }
    for (size_t i = 0; i < shown->count; i++)
        *table_put(&self->by_result, key_of(shown->items[i]), NULL) =
            (uint32_t)self->pictures.count;
    LIST_PUSH(&self->pictures, (exhibit){picture, strlen(picture), finding, -1});
    self->held[finding] += LIST_LAST(&self->pictures).size;
}

void gallery_hang(gallery *self, const results *all, text *out) {
    for (size_t i = 0; i < self->pictures.count; i++) self->pictures.items[i].number = -1;
    size_t room = MOST_HUNG_BYTES;
    int count = 0;
    text_printf(out, "[");
    for (int findings = 1; findings >= 0; findings--) {
        for (size_t i = 0; i < all->count; i++) {
            exhibit *one = exhibit_of(self, all->items[i]);
            if (!one || one->number >= 0 || one->finding != findings || one->size > room) continue;
            if (count) text_printf(out, ",");
            text_add(out, one->json, one->size);
            room -= one->size;
            one->number = count++;
        }
    }
    text_printf(out, "]");
}

int gallery_number(const gallery *self, const struct result *result) {
    const exhibit *one = exhibit_of(self, result);
    return one ? one->number : -1;
}

void gallery_write(gallery *self, const results *all, text *out) {
    json_t *options = json_of_text(self->options);
    char *written = json_to_text(options, false);
    text_printf(out, "{\"options\":%s,\"pictures\":", written);
    gallery_hang(self, all, out);
    text_printf(out, ",\"results\":[");
    for (size_t i = 0; i < all->count; i++)
        text_printf(out, "%s%d", i ? "," : "", gallery_number(self, all->items[i]));
    text_printf(out, "]}\n");
    free(written);
    json_decref(options);
}

/* The results of one picture are next to each other. */
static void add_pictures(gallery *self, const json_t *pictures, const json_t *numbers,
                         const results *all) {
    for (size_t first = 0, end = 0; first < all->count; first = end) {
        const json_t *number = json_array_get(numbers, end++);
        while (end < all->count && json_equal(number, json_array_get(numbers, end))) end++;
        const json_t *picture = json_array_get(pictures, (size_t)json_integer_value(number));
        if (json_is_object(picture))
            gallery_add(self, json_to_text(picture, false),
                        &(results){all->items + first, end - first, 0});
    }
}

void gallery_read(gallery *self, const char *folder, const results *all) {
    char *path = path_join(folder, GALLERY_FILE);
    text content = {0};
    struct error ignored;
    json_t *file = file_read(path, MOST_HELD_BYTES, &content, &ignored)
                       ? json_loadb(content.items, content.count, 0, NULL)
                       : NULL;
    const json_t *numbers = json_object_get(file, "results");
    if (!self->options)
        self->options = string_copy(json_string_value(json_object_get(file, "options")));
    if (json_array_size(numbers) == all->count)
        add_pictures(self, json_object_get(file, "pictures"), numbers, all);
    json_decref(file);
    LIST_FREE(&content);
    free(path);
}

void gallery_free(gallery *self) {
    for (size_t i = 0; i < self->pictures.count; i++) free(self->pictures.items[i].json);
    LIST_FREE(&self->pictures);
    table_free(&self->by_result);
    free(self->options);
}

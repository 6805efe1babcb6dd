#include "report/gallery.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "result/json.h"

enum { MOST_PAGE_BYTES = 3500 * 1000, MOST_HELD_BYTES = 64 << 20 };

static uint64_t key_of(const struct result *result) {
    return hash_add(0, (uintptr_t)result);
}

static gallery_picture *picture_of(const gallery *self, const struct result *result) {
    const uint32_t *found = table_find(&self->by_result, key_of(result));
    return found ? &self->pictures.items[*found] : NULL;
}

void gallery_add(gallery *self, char *picture, const results *shown) {
    bool finding = results_have_finding(shown);
    bool wanted = picture && shown->count && self->held[finding] <= MOST_HELD_BYTES;
    json_t *json = wanted ? json_loads(picture, 0, NULL) : NULL;
    if (json) {
        for (size_t i = 0; i < shown->count; i++)
            *table_put(&self->by_result, key_of(shown->items[i]), NULL) =
                (uint32_t)self->pictures.count;
        LIST_PUSH(&self->pictures, (gallery_picture){json, strlen(picture), finding, -1});
        self->held[finding] += strlen(picture);
    }
    free(picture);
}

json_t *gallery_select(gallery *self, const results *all) {
    for (size_t i = 0; i < self->pictures.count; i++) self->pictures.items[i].number = -1;
    json_t *chosen = json_array();
    size_t room = MOST_PAGE_BYTES;
    for (int findings = 1; findings >= 0; findings--) {
        for (size_t i = 0; i < all->count; i++) {
            gallery_picture *one = picture_of(self, all->items[i]);
            if (!one || one->number >= 0 || one->shows_finding != findings || one->size > room)
                continue;
            one->number = (int)json_array_size(chosen);
            json_array_append(chosen, one->json);
            room -= one->size;
        }
    }
    return chosen;
}

int gallery_number(const gallery *self, const struct result *result) {
    const gallery_picture *one = picture_of(self, result);
    return one ? one->number : -1;
}

json_t *gallery_to_json(gallery *self, const results *all) {
    json_t *pictures = gallery_select(self, all), *numbers = json_array();
    for (size_t i = 0; i < all->count; i++)
        json_array_append_new(numbers, json_integer(gallery_number(self, all->items[i])));
    return json_pack("{so so so}", "options", json_of_text(self->options), "pictures", pictures,
                     "results", numbers);
}

void gallery_read(gallery *self, const char *folder, const results *all) {
    char *path = path_join(folder, GALLERY_FILE);
    text content = {0};
    struct error ignored;
    json_t *file = file_read(path, MOST_HELD_BYTES, &content, &ignored)
                       ? json_loadb(content.items, content.count, 0, NULL)
                       : NULL;
    const json_t *numbers = json_object_get(file, "results");
    if (!self->options) self->options = string_copy(json_text_at(file, "options"));
    size_t count = json_array_size(numbers) == all->count ? all->count : 0;
    /* The results of one picture are next to each other. */
    for (size_t first = 0, end = 0; first < count; first = end) {
        const json_t *number = json_array_get(numbers, end++);
        while (end < count && json_equal(number, json_array_get(numbers, end))) end++;
        const json_t *picture =
            json_array_get(json_object_get(file, "pictures"), (size_t)json_integer_value(number));
        if (json_is_object(picture))
            gallery_add(self, json_to_text(picture, false),
                        &(results){all->items + first, end - first, 0});
    }
    json_decref(file);
    LIST_FREE(&content);
    free(path);
}

void gallery_free(gallery *self) {
    for (size_t i = 0; i < self->pictures.count; i++) json_decref(self->pictures.items[i].json);
    LIST_FREE(&self->pictures);
    table_free(&self->by_result);
    free(self->options);
}

#include "play/scene.h"

#include "base/channel.h"

bool scene_send(int channel, const scene *shown) {
    text message = {0};
    wire_put_string(&message, shown->title);
    WIRE_PUT(&message, shown->y_up);
    picture_put(&message, &shown->game);
    picture_put(&message, &shown->overlay);
    return channel_send(channel, &message);
}

bool scene_receive(int channel, scene *out) {
    text message = {0};
    bool ok = channel_receive(channel, &message);
    if (ok) {
        wire in = wire_open(&message);
        free(out->title);
        out->title = wire_get_string(&in);
        WIRE_GET(&in, out->y_up);
        picture_get(&in, &out->game);
        picture_get(&in, &out->overlay);
    }
    LIST_FREE(&message);
    return ok;
}

bool news_send(int channel, const window_news *news) {
    text message = {0};
    WIRE_PUT(&message, news->state);
    for (size_t i = 0; i < news->gestures.count; i++) WIRE_PUT(&message, news->gestures.items[i]);
    return channel_send(channel, &message);
}

bool news_receive(int channel, window_news *out) {
    text message = {0};
    bool ok = channel_receive(channel, &message);
    if (ok) {
        wire in = wire_open(&message);
        WIRE_GET(&in, out->state);
        out->gestures.count = 0;
        for (gesture next; WIRE_GET(&in, next);)
            if ((unsigned)next.which < CONTROL_COUNT) LIST_PUSH(&out->gestures, next);
    }
    LIST_FREE(&message);
    return ok;
}

void scene_free(scene *shown) {
    free(shown->title);
    picture_free(&shown->game);
    picture_free(&shown->overlay);
}

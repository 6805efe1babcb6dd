#include "play/scene.h"

#include "base/channel.h"

bool scene_send(int channel, const scene *shown) {
    text message = {0};
    wire_put_string(&message, shown->title);
    wire_put_string(&message, shown->message);
    wire_put_strings(&message, &shown->buttons);
    WIRE_PUT(&message, shown->status);
    WIRE_PUT(&message, shown->y_up);
    wire_put_picture(&message, &shown->game);
    return channel_send(channel, &message);
}

bool scene_receive(int channel, scene *out) {
    text message = {0};
    bool ok = channel_receive(channel, &message);
    wire in = wire_open(&message);
    scene_free(out);
    out->title = wire_get_string(&in);
    out->message = wire_get_string(&in);
    wire_get_strings(&in, &out->buttons);
    WIRE_GET(&in, out->status);
    WIRE_GET(&in, out->y_up);
    wire_get_picture(&in, &out->game);
    LIST_FREE(&message);
    return ok;
}

bool window_input_send(int channel, const window_input *input) {
    text message = {0};
    WIRE_PUT(&message, input->state);
    for (size_t i = 0; i < input->events.count; i++) WIRE_PUT(&message, input->events.items[i]);
    return channel_send(channel, &message);
}

bool window_input_receive(int channel, window_input *out) {
    text message = {0};
    bool ok = channel_receive(channel, &message);
    wire in = wire_open(&message);
    WIRE_GET(&in, out->state);
    out->events.count = 0;
    for (control_event next; WIRE_GET(&in, next);)
        if ((unsigned)next.which < CONTROL_COUNT) LIST_PUSH(&out->events, next);
    LIST_FREE(&message);
    return ok;
}

void scene_free(scene *shown) {
    free(shown->title);
    free(shown->message);
    string_list_free(&shown->buttons);
    picture_free(&shown->game);
    *shown = (scene){0};
}
